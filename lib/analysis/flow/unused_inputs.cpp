#include "analysis/flow/unused_inputs.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "ops/traits.h"
#include "semantics/effects.h"
#include "semantics/format_rules.h"
#include "semantics/forward_schemas.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// The executor ignores a convolution's Bias, but the predictor's default passes add it.
bool othersMayRead(const Op& op, const OpSchema& schema, const Slot& slot) {
  return (schema.input(slot.name) != nullptr && !op.type.ends_with("_grad")) ||
         isOneOf(slot.name, {"Bias", "ResidualData"});
}

/// Older releases gave a gradient op more of its forward op's slots, and their kernels read them.
bool isSlotOf(const OpSchema* forward, std::string_view name) {
  if (name.ends_with("@GRAD")) name = name.substr(0, name.rfind('@'));
  return forward != nullptr &&
         (forward->input(name) != nullptr || forward->output(name) != nullptr);
}

}  // namespace

UnusedInputs::UnusedInputs(Facts& facts) {
  const Program& program = facts.program;
  const auto holdsTensor = [&](VarId var) {
    return program[var].type.holdsTensors() || program[var].type.kind == VarKind::Vector;
  };
  const bool positional = formatRules(program).positionalOperands;
  std::vector<char> isNamed(program.opTypes.size());
  for (const Op& op : program.ops) {
    // What such an op lists keeps variables alive for its block.
    if (!op.subBlocks.empty()) continue;
    if (!knowsInputsRead(facts, op)) {
      if (std::ranges::any_of(op.reads, holdsTensor) &&
          std::exchange(isNamed[op.typeIndex], 1) == 0) {
        unknownTypes.push_back(op.type);
      }
      continue;
    }
    const OpSchema& schema = *facts.schema(op);
    const bool hasOldKernel = schema.kernelInputs == KernelInputs::Unknown;
    // Its inputs may only order it among other ops.
    if (hasOldKernel && op.is(Trait::Communicates)) continue;
    for (const Slot& slot : op.inputs) {
      // XShape carries a shape and no data.
      if (slot.name == "XShape" || !std::ranges::any_of(slot.vars, holdsTensor)) continue;
      const auto ignored = whyIgnored(facts, op, slot);
      if (!ignored || ignored->byAttribute || !needsBuffer(facts, op, slot) ||
          op.is(Trait::MayLeaveInputUnread) || op.flag("use_mkldnn") || op.flag("use_onednn")) {
        continue;
      }
      if (hasOldKernel && isSlotOf(facts.get<ForwardSchemas>().of(op), slot.name)) continue;
      const bool required = positional && !schema.input(slot.name)->optional;
      const bool removable =
          !required && (!ignored->rival.empty() || !othersMayRead(op, schema, slot));
      all.push_back({op.id, &slot, ignored->rival, removable, required});
    }
  }
}

}  // namespace proglint
