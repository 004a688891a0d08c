#include "semantics/def_use.h"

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

DefUse::DefUse(Facts& facts)
    : writers_(collectUses(facts.program, &Op::outputs)),
      readers_(collectUses(facts.program, &Op::inputs)) {}

}  // namespace proglint
