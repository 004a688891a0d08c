#include "analysis/parallel/op_effects.h"

#include "semantics/op_classes.h"
#include "support/contains.h"

namespace proglint::parallel {

bool isReductionType(std::string_view type) {
  if (type.starts_with("pd_op.")) type.remove_prefix(type.find('.') + 1);
  if (type.ends_with('_')) type.remove_suffix(1);
  return type.starts_with("c_allreduce_") || type.starts_with("c_reduce_") ||
         isOneOf(type, {"allreduce", "all_reduce", "reduce", "c_reducescatter", "reduce_scatter",
                        "c_allgather", "all_gather", "ncclAllReduce"});
}

Effect effectOf(const Op& op) {
  const std::string_view name = plainName(op);
  if (isReductionType(op.type)) return Effect::Reduce;
  if (isOneOf(name, {"c_identity", "c_split", "c_concat", "mp_allreduce_sum",
                     "c_softmax_with_cross_entropy"})) {
    return Effect::SplitLayer;
  }
  // PIR can spell a gradient out in forward ops, and then a weight's comes from a product.
  if (isGradientOp(op) || op.type == "pd_op.matmul") return Effect::Compute;
  if (isOneOf(name, {"check_finite_and_unscale", "update_loss_scaling", "depend", "nop",
                     "c_sync_calc_stream", "c_sync_comm_stream", "c_wait_comm", "c_wait_compute",
                     "sync_calc_stream", "sync_comm_stream", "assign_out", "share_buffer"})) {
    return Effect::PassOn;
  }
  if (isOneOf(name,
              {"squared_l2_norm", "p_norm", "frobenius_norm", "sqrt", "shape", "shape64", "size",
               "numel", "fill_any_like", "fill_zeros_like", "full_like", "fill_constant",
               "fill_constant_batch_size_like", "fill_any", "fill", "full"})) {
    return Effect::Measure;
  }
  if (isOneOf(name, {"c_broadcast", "broadcast", "dgc"})) return Effect::Overwrite;
  if (name == "coalesce_tensor") return Effect::Coalesce;
  if (isOneOf(name, {"global_scatter", "global_gather", "alltoall", "all_to_all",
                     "margin_cross_entropy", "class_center_sample"})) {
    return Effect::OwnWeights;
  }
  if (isOneOf(name, {"send_v2", "recv_v2", "partial_send", "partial_recv", "p_send", "p_recv"})) {
    return Effect::Stage;
  }
  if (isOneOf(name, {"share_var", "view_slice", "tensor_slice"})) return Effect::HiddenShare;
  if (op.type == "cf.yield") return Effect::Yield;
  return op.type.starts_with("builtin.") ? Effect::Name : Effect::Combine;
}

}  // namespace proglint::parallel
