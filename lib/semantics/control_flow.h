#pragma once

#include <optional>
#include <span>

#include "ir/program.h"

namespace proglint {

// How values enter and leave branches and loops. In a ProgramDesc the ops of a block read and write
// the outer variables themselves, so the lists of carried and yielded values are empty.

/// A branch, loop or call whose block's ops do all the work. Its gradient op does more.
bool onlyRunsItsBlocks(const Op& op);

/// What decides whether a branch or loop runs its block; none for any other op.
VarId conditionOf(const Op& op);

/// Whether a ProgramDesc op lists the slot's variables only because its block uses them.
bool repeatsBlockUses(const Program& program, const Op& op, const Slot& slot);

/// What the block yields; empty if it does not end in a yield.
std::span<const VarId> yielded(const Program& program, BlockId block);

/// What a yield gives to the results of the op that owns its block, by position.
std::span<const VarId> yieldedResults(const Program& program, const Op& yield);

struct Loop {
  const Block* body = nullptr;
  /// What a pass leaves to decide on the next.
  VarId nextCondition;
  /// For each of the body's arguments, its value on the first pass and on the next.
  std::span<const VarId> initial;
  std::span<const VarId> next;
};

/// Nothing for an op that is no forward loop, or that does not fit its body.
std::optional<Loop> loopOf(const Program& program, const Op& op);

}  // namespace proglint
