// What the Engine does only on a ProgramPath.

#include <algorithm>

#include "analysis/flow/unwritten_reads.h"
#include "analysis/shapes/engine.h"
#include "analysis/shapes/functions/loop_trend.h"
#include "ops/traits.h"
#include "semantics/def_use.h"

namespace proglint::shapes {
namespace {

/// A new array that goes by no other name, so that the Engine sees every change of it.
bool changesLoneArray(Facts& facts, const Op& op) {
  const auto& uses = facts.get<DefUse>();
  const OpId maker = uses.soleWriter(op.reads.front());
  const auto renames = [&](const Use& use) {
    return facts.program[use.op].is(Trait::Loop, Trait::Yield, Trait::MakesList, Trait::Pushes);
  };
  constexpr std::size_t kMostReaders = 64;
  const auto readers = uses.readers(op.reads.front());
  return op.is(Trait::ReturnsArray) && maker && facts.program[maker].is(Trait::MakesArray) &&
         (op.writes.empty() || uses.readers(op.writes.front()).empty()) &&
         readers.size() <= kMostReaders && std::ranges::none_of(readers, renames);
}

}  // namespace

void Engine::checkOperandsOnPath(const Op& op) {
  if (!op.subBlocks.empty() || op.reads.empty()) return;
  if (op.is(Trait::InPlace, Trait::SharesMemory) || facts.schema(op) == nullptr) {
    // Known contents may change under another name, and no later condition can be relied on.
    const auto hasContents = [&](VarId var) {
      const Tensor& value = valueOf(var);
      return !value.values.empty() || !value.reals.empty() || value.kind == VarKind::TensorArray;
    };
    if (!op.is(Trait::Optimizer) && std::ranges::any_of(op.reads, hasContents) &&
        !changesLoneArray(facts, op))
      ++doubt_;
    return;
  }
  if (op.is(Trait::Glue, Trait::SkipsEmptyInput, Trait::Fetch) ||
      handlers_[op.typeIndex].family.infer == nullptr)
    return;
  for (const Slot& slot : op.inputs) {
    for (const VarId var : slot.vars) {
      if (!valueOf(var).unwritten || !needsValue(facts, op, slot)) continue;
      return record({.kind = ShapeProblem::Kind::Unwritten,
                     .op = op.id,
                     .var = var,
                     .message = fmt::format("{} reads `{}` while it is not initialized", op.type,
                                            program[var].displayName())});
    }
  }
}

// NOLINTBEGIN(misc-no-recursion): mayEnter checks the depth.
/// Tells whether the loop has ended. Its arguments are left as the next iteration would get them.
bool Engine::runKnownIterations(const Op& op, const Loop& loop) {
  // What a loop does in this many iterations shows its trend, and more would cost too much.
  constexpr std::size_t kMostIterations = 16;
  std::optional<bool> goesOn = truthOf(conditionOf(op));
  for (std::size_t i = 0; i < loop.initial.size(); ++i)
    shapes_.values_[loop.body->arguments[i]] = &valueOf(loop.initial[i]);
  // Such a condition is replaced before it could be looked at.
  if (program[loop.nextCondition].isBlockArgument) return goesOn == false;
  LoopTrend trend(program, loop);
  const auto outer = iteration_;
  std::size_t count = 0;
  for (; goesOn == true && count < kMostIterations && budget_ > 0 && doubt_ == 0; ++count) {
    iteration_ = {op.id, count + 1};
    runIteration(op, loop);
    checkCondition(op, loop.nextCondition);
    goesOn = truthOf(loop.nextCondition);
    trend.observe([&](VarId var) -> const Tensor& { return valueOf(var); });
  }
  iteration_ = outer;
  if (goesOn == true && count == kMostIterations && trend.neverEnds()) {
    record({.kind = ShapeProblem::Kind::Endless,
            .op = op.id,
            .var = loop.nextCondition,
            .message = fmt::format("the condition of this {} loop is true in every iteration",
                                   plainName(op))});
  }
  return goesOn == false;
}
// NOLINTEND(misc-no-recursion)

}  // namespace proglint::shapes
