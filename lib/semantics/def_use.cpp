#include "semantics/def_use.h"

#include "ops/conditional_buffers.h"

namespace proglint {
namespace {

IdLists<VarId, Use> collectUses(const Program& program, std::span<const Slot> Op::*side) {
  std::vector<std::pair<VarId, Use>> uses;
  uses.reserve(program.ops.size() * 2);
  for (const Op& op : program.ops) {
    std::uint32_t position = 0;
    for (const Slot& slot : op.*side) {
      for (const VarId var : slot.vars) {
        if (var) uses.emplace_back(var, Use{op.id, position});
      }
      ++position;
    }
  }
  return {program.variables.size(), uses};
}

}  // namespace

bool needsBuffer(const Facts& facts, const Op& op, const Slot& input) {
  const OpSchema* schema = facts.schema(op);
  if (schema == nullptr) return true;
  const SlotSchema* declared = schema->input(input.name);
  if (declared != nullptr && declared->noNeedBuffer) return false;
  if (!hasConditionalNoNeedBuffer(op.type)) return true;
  return !isConditionalNoNeedBuffer(
      facts.opSet, op.type, input.name,
      {.hasInput = [&](std::string_view slot) { return !op.input(slot).empty(); },
       .hasOutput = [&](std::string_view slot) { return static_cast<bool>(op.firstOutput(slot)); },
       .integer = [&](std::string_view key) { return op.integer(key); },
       .text = [&](std::string_view key) { return op.text(key); }});
}

DefUse::DefUse(Facts& facts)
    : writers_(collectUses(facts.program, &Op::outputs)),
      readers_(collectUses(facts.program, &Op::inputs)) {}

}  // namespace proglint
