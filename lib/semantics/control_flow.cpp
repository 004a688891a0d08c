#include "semantics/control_flow.h"

#include "ops/traits.h"
#include "support/contains.h"

namespace proglint {
namespace {

bool isConditionSlot(const Slot& slot) { return isOneOf(slot.name, {"Cond", "Condition"}); }

}  // namespace

bool onlyRunsItsBlocks(const Op& op) {
  return op.is(Trait::Loop, Trait::Branch, Trait::CallsBlock) && !op.is(Trait::Gradient);
}

VarId conditionOf(const Op& op) {
  if (!op.is(Trait::Loop, Trait::Branch)) return {};
  if (op.is(Trait::TakesYields)) return op.reads.empty() ? VarId() : op.reads.front();
  return op.firstInput(op.is(Trait::Loop) ? "Condition" : "Cond");
}

bool repeatsBlockUses(const Program& program, const Op& op, const Slot& slot) {
  return !op.subBlocks.empty() && !program.isPir() && !isConditionSlot(slot);
}

std::span<const VarId> yielded(const Program& program, BlockId block) {
  const auto ops = program[block].ops;
  return !ops.empty() && ops.back().is(Trait::Yield) ? ops.back().reads : std::span<const VarId>();
}

std::span<const VarId> yieldedResults(const Program& program, const Op& yield) {
  const OpId owner = program[yield.block].owner;
  if (!owner || yield.reads.empty()) return {};
  return yield.reads.subspan(program[owner].is(Trait::Loop) ? 1 : 0);
}

std::optional<Loop> loopOf(const Program& program, const Op& op) {
  if (!op.is(Trait::Loop) || op.is(Trait::Gradient) || op.subBlocks.size() != 1) return {};
  const Block& body = program[op.subBlocks.front()];
  if (!op.is(Trait::TakesYields)) return Loop{&body, conditionOf(op)};
  const auto next = yielded(program, body.id);
  const std::size_t count = body.arguments.size();
  if (op.reads.size() != count + 1 || next.size() != count + 1 || op.writes.size() != count) {
    return {};
  }
  return Loop{&body, next.front(), op.reads.subspan(1), next.subspan(1)};
}

}  // namespace proglint
