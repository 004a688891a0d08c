#include "analysis/flow/unused_inputs.h"

#include <algorithm>
#include <optional>

#include "ops/traits.h"
#include "semantics/effects.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// The executor ignores a convolution's Bias, but the predictor's default passes add it.
bool othersMayRead(const Op& op, const OpSchema& schema, const Slot& slot) {
  return (schema.input(slot.name) != nullptr && !op.type.ends_with("_grad")) ||
         isOneOf(slot.name, {"Bias", "ResidualData"});
}

}  // namespace

UnusedInputs::UnusedInputs(Facts& facts) {
  const Program& program = facts.program;
  const auto holdsTensor = [&](VarId var) { return program[var].type.holdsTensors(); };
  for (const Op& op : program.ops) {
    const OpSchema* schema = facts.schema(op);
    if (schema == nullptr || schema->kernelInputs == KernelInputs::Unknown) continue;
    for (const Slot& slot : op.inputs) {
      // XShape carries a shape and no data.
      if (slot.name == "XShape" || !std::ranges::any_of(slot.vars, holdsTensor)) continue;
      const auto ignored = whyIgnored(facts, op, slot);
      if (!ignored || ignored->byAttribute || !needsBuffer(facts, op, slot) ||
          op.is(Trait::MayLeaveInputUnread) || op.flag("use_mkldnn") || op.flag("use_onednn")) {
        continue;
      }
      const bool removable = !ignored->rival.empty() || !othersMayRead(op, *schema, slot);
      all.push_back({op.id, &slot, ignored->rival, removable});
    }
  }
}

}  // namespace proglint
