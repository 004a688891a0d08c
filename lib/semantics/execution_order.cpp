#include "semantics/execution_order.h"

#include <algorithm>

#include "ops/traits.h"

namespace proglint {
namespace {

/// `pylayer` names its backward block too, but it is `pylayer_grad` that runs it.
bool leavesBlockToGradient(const Program& program, const Op& op, std::size_t position) {
  return position == 1 && op.is(Trait::CallsBlock) &&
         std::ranges::any_of(program.opTraits, [](const TraitSet& traits) {
           return traits.has(Trait::CallsBlock) && traits.has(Trait::Gradient);
         });
}

}  // namespace

ExecutionOrder::ExecutionOrder(Facts& facts)
    : runs_(facts.program.blocks.size()),
      steps_(facts.program.ops.size()),
      lastSteps_(facts.program.ops.size()) {
  const Program& program = facts.program;
  struct Frame {
    std::span<const Op> remaining;
    OpId runner;
  };
  ops_.reserve(program.ops.size());
  std::vector<Frame> stack{{program.topBlock().ops, {}}};
  runs_[program.topBlock().id] = true;
  while (!stack.empty()) {
    const auto step = static_cast<std::uint32_t>(ops_.size());
    Frame& frame = stack.back();
    if (frame.remaining.empty()) {
      if (frame.runner) lastSteps_[frame.runner] = step - 1;
      stack.pop_back();
      continue;
    }
    const Op& op = frame.remaining.front();
    frame.remaining = frame.remaining.subspan(1);
    ops_.push_back(op.id);
    steps_[op.id] = lastSteps_[op.id] = step;
    for (std::size_t i = op.subBlocks.size(); i-- > 0;) {
      const BlockId block = op.subBlocks[i];
      if (runs_[block] || leavesBlockToGradient(program, op, i)) continue;
      runs_[block] = true;
      stack.push_back({program[block].ops, op.id});
    }
  }
}

}  // namespace proglint
