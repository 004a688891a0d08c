#include "semantics/op_classes.h"

#include "support/contains.h"

namespace proglint {

std::string_view plainName(const Op& op) {
  std::string_view name = op.name;
  if (name.ends_with('_')) name.remove_suffix(1);
  return name;
}

bool isGradientOp(const Op& op) {
  const std::string_view name = plainName(op);
  return name.ends_with("_grad") || name.ends_with("_grad2");
}

bool isOptimizerOp(const Op& op) {
  if (op.inputs.size() < 3 || op.writes.empty()) return false;
  const auto has = [&](std::string_view slot) { return findSlot(op.inputs, slot) != nullptr; };
  const bool takesBoth = (has("Param") && has("Grad")) || (has("param") && has("grad")) ||
                         (has("Params") && has("Grads")) || (has("params") && has("grads"));
  // Gradient compression takes both too, and only prepares the gradient.
  return takesBoth && !isOneOf(plainName(op), {"dgc", "distributed_fused_lamb_init"});
}

bool isDistributedOp(const Op& op) {
  const std::string_view name = plainName(op);
  if (name.starts_with("c_")) return !isOneOf(name, {"c_embedding", "c_embedding_grad"});
  return isOneOf(name, {"all_gather",
                        "all_reduce",
                        "all_to_all",
                        "allreduce",
                        "alltoall",
                        "barrier",
                        "broadcast",
                        "checkpoint_notify",
                        "distributed_lookup_table",
                        "distributed_push_sparse",
                        "fetch_barrier",
                        "gen_nccl_id",
                        "global_gather",
                        "global_scatter",
                        "listen_and_serv",
                        "mp_allreduce_sum",
                        "p_recv",
                        "p_send",
                        "partial_allgather",
                        "partial_recv",
                        "partial_send",
                        "prefetch",
                        "recv",
                        "recv_v2",
                        "reduce_scatter",
                        "send",
                        "send_and_recv",
                        "send_barrier",
                        "send_v2"});
}

bool isListedCustomOp(const Op& op, std::span<const std::string> customOps) {
  std::string_view name = plainName(op);
  while (!contains(customOps, name) && name.ends_with("_grad")) name.remove_suffix(5);
  return contains(customOps, name) || contains(customOps, op.name) || contains(customOps, op.type);
}

}  // namespace proglint
