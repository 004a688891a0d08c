// What follows from the truth of a condition.

#include "analysis/shapes/engine.h"
#include "semantics/def_use.h"
#include "semantics/operands.h"
#include "support/contains.h"

namespace proglint::shapes {

std::vector<std::pair<VarId, bool>> impliedTruths(Facts& facts, VarId condition, bool holds) {
  constexpr std::size_t kMostTruths = 32;
  const auto& uses = facts.get<DefUse>();
  std::vector<std::pair<VarId, bool>> truths{{condition, holds}};
  for (std::size_t i = 0; i < truths.size() && truths.size() < kMostTruths; ++i) {
    const auto [var, isTrue] = truths[i];
    const OpId writer = uses.soleWriter(var);
    if (!writer) continue;
    const Op& op = facts.program[writer];
    const bool negates = op.name == "logical_not";
    if (!negates && op.name != (isTrue ? "logical_and" : "logical_or")) continue;
    for (const VarId operand : op.reads) truths.emplace_back(operand, isTrue != negates);
  }
  // A variable that is written twice may hold something else in between.
  std::erase_if(truths, [&](const auto& truth) { return !uses.soleWriter(truth.first); });
  return truths;
}

std::vector<Dim> impliedLimits(Engine& engine, VarId condition, bool holds) {
  const auto& uses = engine.facts.get<DefUse>();
  std::vector<Dim> limits;
  for (const auto& [var, isTrue] : impliedTruths(engine.facts, condition, holds)) {
    const Op& op = engine.program[uses.soleWriter(var)];
    const bool firstIsLess = isOneOf(op.name, {"less_than", "less_equal"});
    if (!firstIsLess && !isOneOf(op.name, {"greater_than", "greater_equal"})) continue;
    const VarId low = operand(op, firstIsLess == isTrue ? "X" : "Y");
    const VarId high = operand(op, firstIsLess == isTrue ? "Y" : "X");
    // Another writer may have changed them since.
    if (!uses.soleWriter(low) || !uses.soleWriter(high)) continue;
    const DimSpan lows = engine.valueOf(low).values;
    const DimSpan highs = engine.valueOf(high).values;
    if (lows.size() != 1 || highs.size() != 1 || !lows[0].bounded() || !lows[0].neverNegative())
      continue;
    const bool isStrict = op.name.ends_with("_than") == isTrue;
    if (const auto most = (highs[0] - (isStrict ? 1 : 0)).most())
      limits.push_back(lows[0].within(*most));
  }
  return limits;
}

}  // namespace proglint::shapes
