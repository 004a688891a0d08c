#include "analysis/job/guards.h"

#include <algorithm>
#include <utility>

#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"

namespace proglint::job {

Guards::Guards(Facts& facts, const Shapes& shapes, Sites& sites)
    : facts_(facts),
      program_(facts.program),
      shapes_(shapes),
      sites_(sites),
      guards_(program_.blocks.size()) {}

// NOLINTNEXTLINE(misc-no-recursion): the loaders limit the nesting.
const Guard* Guards::of(BlockId block) {
  const OpId ownerId = program_[block].owner;
  if (!ownerId || block == program_.topBlock().id) return nullptr;
  if (guards_[block]) return *guards_[block];
  guards_[block] = nullptr;
  if (conditions_.size() == 0) conditions_ = groundsOfConditions(facts_, shapes_);
  const Op& owner = program_[ownerId];
  const Grounds& grounds = conditions_[ownerId];
  const Guard* outer = of(owner.block);
  const bool isOnlyWay =
      std::ranges::count_if(owner.subBlocks, [&](BlockId side) { return shapes_.reaches(side); }) ==
          1 &&
      owner.subBlocks.size() == 2;
  if (grounds.holds || isOnlyWay) return *(guards_[block] = outer);
  Guard guard = outer != nullptr ? *outer : Guard();
  if (!guard.onOwnData) guard.site = sites_.of(owner);
  guard.nesting = mixed(guard.nesting, owner.is(Trait::Loop), block == owner.subBlocks.front());
  guard.form = mixed(guard.form, grounds.form);
  guard.numbers = mixed(guard.numbers, grounds.numbers);
  guard.onData = guard.onData || grounds.onData;
  guard.onOwnData = guard.onOwnData || grounds.onOwnData;
  return *(guards_[block] = sites_.arena.copy(std::span<const Guard>(&guard, 1)).data());
}

/// A ProgramDesc runs the other side under the negated condition, in an op of its own.
bool Guards::areTwoSides(BlockId first, BlockId second) {
  if (!program_[first].owner || !program_[second].owner) return false;
  const Op& left = program_[program_[first].owner];
  const Op& right = program_[program_[second].owner];
  if (!left.is(Trait::Branch) || !right.is(Trait::Branch) || left.block != right.block)
    return false;
  if (left.id == right.id) return true;
  const OpId negation = facts_.get<DefUse>().soleWriter(conditionOf(right));
  return negation && program_[negation].reads.size() == 1 &&
         program_[negation].reads.front() == conditionOf(left);
}

void Guards::joinEqualBranches(std::vector<Call>& calls) {
  if (conditions_.size() == 0) return;
  const auto endOfBlock = [&](auto from) {
    return std::find_if(from, calls.end(),
                        [&](const Call& call) { return call.site.block != from->site.block; });
  };
  const auto key = [](const Call& call) {
    return mixed(call.wire(), call.what.ring, call.what.kind, call.what.partner);
  };
  std::vector<Call> kept;
  for (auto first = calls.begin(); first != calls.end();) {
    const auto second = endOfBlock(first);
    const auto end = endOfBlock(second);
    const BlockId block(first->site.block);
    const bool equal = second != end && areTwoSides(block, BlockId(second->site.block)) &&
                       std::ranges::equal(first, second, second, end, {}, key, key);
    for (; first != second; ++first) {
      kept.push_back(*first);
      if (equal) kept.back().guard = of(program_[program_[block].owner].block);
    }
    if (equal) first = end;
  }
  calls = std::move(kept);
}

}  // namespace proglint::job
