#include "analysis/flow/unused_inputs.h"

#include <algorithm>
#include <optional>

#include "semantics/def_use.h"
#include "support/contains.h"

namespace proglint {
namespace {

bool isAllowListed(std::string_view type) {
  return isOneOf(
      type,
      {// The input is read in some branch or on some device.
       "batch_norm", "batch_norm_grad", "sync_batch_norm", "sync_batch_norm_grad", "dgc_momentum",
       "fake_quantize_range_abs_max", "rmsprop", "sequence_conv_grad",
       "roi_perspective_transform_grad", "update_loss_scaling", "fused_embedding_eltwise_layernorm",
       // It gives the output's data type.
       "fill_zeros_like", "fill_any_like", "nce_grad", "precision_recall", "trunc_grad",
       // It belongs to a fused op.
       "fusion_seqpool_cvm_concat", "fused_batch_norm_act", "fused_batch_norm_act_grad"});
}

std::optional<UnusedInput> judgeSlot(const Op& op, const OpSchema& schema, const Slot& slot) {
  const SlotSchema* declared = schema.input(slot.name);
  if (declared == nullptr || !declared->received) {
    // The executor ignores a convolution's Bias, but the predictor's default passes add it.
    const bool othersMayRead = (declared != nullptr && !op.type.ends_with("_grad")) ||
                               isOneOf(slot.name, {"Bias", "ResidualData"});
    return UnusedInput{op.id, &slot, {}, !othersMayRead};
  }
  for (const SlotRivalry& rivalry : schema.rivalries) {
    if (rivalry.loser == slot.name && op.firstInput(rivalry.winner)) {
      return UnusedInput{op.id, &slot, rivalry.winner, true};
    }
  }
  return std::nullopt;
}

}  // namespace

UnusedInputs::UnusedInputs(Facts& facts) {
  const Program& program = facts.program;
  if (program.isPir()) return;
  const auto holdsTensor = [&](VarId var) { return program[var].type.holdsTensors(); };
  for (const Op& op : program.ops) {
    const OpSchema* schema = facts.schema(op);
    if (schema == nullptr || schema->kernelInputs == KernelInputs::Unknown) continue;
    for (const Slot& slot : op.inputs) {
      // XShape carries a shape and no data.
      if (slot.fromAttribute || slot.name == "XShape" ||
          !std::ranges::any_of(slot.vars, holdsTensor))
        continue;
      const auto unused = judgeSlot(op, *schema, slot);
      if (unused && needsBuffer(facts, op, slot) && !isAllowListed(op.type) &&
          !op.flag("use_mkldnn") && !op.flag("use_onednn")) {
        all.push_back(*unused);
      }
    }
  }
}

}  // namespace proglint
