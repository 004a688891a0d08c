// For upper bounds, the Engine goes through a loop one iteration at a time.

#include <vector>

#include "analysis/shapes/engine.h"
#include "ops/traits.h"

namespace proglint::shapes {

void Engine::joinInto(Values& values, const Op& op, VarId var) {
  const Tensor*& value = values[var];
  const Tensor* now = shapes_.values_[var];
  if (now == nullptr || now == value) return;
  value = value == nullptr ? now : keep(join(op, *value, *now, var.index()));
}

// NOLINTBEGIN(misc-no-recursion): mayEnter checks the depth.
void Engine::runIteration(const Op& op, const Loop& loop) {
  ++iterations_;
  runBlock(loop.body->id);
  std::vector<const Tensor*> next;
  next.reserve(loop.next.size());
  for (const VarId var : loop.next) next.push_back(&valueOf(var));
  for (std::size_t i = 0; i < next.size(); ++i) {
    shapes_.values_[loop.body->arguments[i]] = next[i];
    if (seeksLargest) noteLargest(op, i, next[i]);
  }
}

/// Leaves in each variable what holds wherever the loop may end. If it finds no last iteration, it
/// leaves them as they were and says so.
bool Engine::followIterations(const Op& op, const Loop& loop) {
  const std::size_t mark = trail_.size();
  const auto arguments = loop.body->arguments;
  const auto limit = facts.options.maxIterations;
  // The gradient's block reads the body's own variables, as they were in each iteration.
  const bool keepsLocals = program.has(Trait::Gradient);
  for (std::size_t i = 0; i < arguments.size(); ++i)
    shapes_.values_[arguments[i]] = &valueOf(loop.initial[i]);
  Values atEnd;
  bool mayHaveEnded = false;
  bool counts = true;
  for (std::int64_t done = 0;; ++done) {
    const auto goesOn = truthOf(done == 0 ? conditionOf(op) : loop.nextCondition);
    for (const auto& [var, before] : firstWritesSince(mark)) {
      const bool local = program[var].block && program[program[var].block].owner == op.id;
      if (mayHaveEnded && !local) atEnd.try_emplace(var, before);
      if (local ? keepsLocals : goesOn != true) joinInto(atEnd, op, var);
    }
    if (goesOn != true) {
      for (const VarId argument : arguments) joinInto(atEnd, op, argument);
      mayHaveEnded = true;
    }
    if (goesOn == false || (!goesOn && limit && done >= *limit)) break;
    shapes_.ranOutOfSteps_ = shapes_.ranOutOfSteps_ || budget_ < reserve_;
    if (budget_ < reserve_ || (!counts && !limit)) {
      for (; trail_.size() > mark; trail_.pop_back())
        shapes_.values_[trail_.back().first] = trail_.back().second;
      return false;
    }
    const std::uint64_t before = comparisons_;
    --budget_;
    runIteration(op, loop);
    counts = comparisons_ > before;
  }
  for (const auto& [var, value] : atEnd) shapes_.values_[var] = value;
  return true;
}
// NOLINTEND(misc-no-recursion)

}  // namespace proglint::shapes
