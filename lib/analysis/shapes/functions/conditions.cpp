// What follows from the truth of a condition.

#include "analysis/shapes/engine.h"
#include "semantics/def_use.h"

namespace proglint::shapes {

std::vector<std::pair<VarId, bool>> impliedTruths(Facts& facts, VarId condition) {
  constexpr std::size_t kMostTruths = 32;
  const auto& uses = facts.get<DefUse>();
  std::vector<std::pair<VarId, bool>> truths{{condition, true}};
  for (std::size_t i = 0; i < truths.size() && truths.size() < kMostTruths; ++i) {
    const auto [var, holds] = truths[i];
    const OpId writer = uses.soleWriter(var);
    if (!writer) continue;
    const Op& op = facts.program[writer];
    const bool negates = op.name == "logical_not";
    if (!negates && op.name != (holds ? "logical_and" : "logical_or")) continue;
    for (const VarId operand : op.reads) truths.emplace_back(operand, holds != negates);
  }
  // A variable that is written twice may hold something else in between.
  std::erase_if(truths, [&](const auto& truth) { return !uses.soleWriter(truth.first); });
  return truths;
}

}  // namespace proglint::shapes
