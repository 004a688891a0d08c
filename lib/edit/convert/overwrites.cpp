#include "edit/convert/overwrites.h"

#include <algorithm>

#include "ops/traits.h"
#include "semantics/busy_lists.h"

namespace proglint {
namespace {

/// Beyond this many branches and loops, a value is taken to be needed.
constexpr std::size_t kMostHops = 8;

std::size_t positionIn(std::span<const VarId> vars, VarId var) {
  return static_cast<std::size_t>(std::ranges::find(vars, var) - vars.begin());
}

}  // namespace

Overwrites::Overwrites(Facts& facts)
    : facts_(facts),
      program_(facts.program),
      storage_(facts.get<Storage>()),
      uses_(facts.get<DefUse>()),
      positions_(program_.ops.size()),
      lastReads_(program_.variables.size()),
      seen_(program_.variables.size()) {
  number(program_.topBlock());
  for (const Op& op : program_.ops) {
    const VarId operand = operandOf(op);
    if (operand && !isLastUse(operand, op)) seen_[storage_.tensor(operand)] = true;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the loader has limited the depth.
void Overwrites::number(const Block& block) {
  const auto& busy = facts_.get<BusyLists>();
  for (const Op& op : block.ops) {
    positions_[op.id] = ++count_;
    for (const VarId var : op.reads) {
      lastReads_[storage_.variable(var)] = count_;
      // What is taken out of a list is read under its member's name.
      if (busy.isInnerRead(op, var) || (busy.has(var) && op.is(Trait::TakesMember))) continue;
      for (const VarId member : storage_.members(var)) {
        lastReads_[storage_.variable(member)] = count_;
      }
    }
    for (const BlockId inner : op.subBlocks) number(program_[inner]);
  }
}

VarId Overwrites::operandOf(const Op& op) const {
  const OpSchema* schema = facts_.schema(op);
  if (schema == nullptr || op.outputs.empty()) return {};
  const auto pair =
      std::ranges::find(schema->inPlace, op.outputs.front().name, &BufferAlias::output);
  return pair == schema->inPlace.end() ? VarId() : op.firstInput(pair->input);
}

bool Overwrites::isLastUse(VarId var, const Op& op) const {
  const Variable& own = program_[storage_.variable(var)];
  return !own.persistable && own.block == op.block && lastReads_[own.id] == positions_[op.id];
}

// NOLINTNEXTLINE(misc-no-recursion): at most kMostHops deep.
bool Overwrites::hasLiveSource(VarId var, std::size_t depth) const {
  const Variable& root = program_[storage_.tensor(var)];
  const OpId ownerId =
      root.isBlockArgument ? program_[root.block].owner : uses_.soleWriter(root.id);
  if (!ownerId || !program_[ownerId].is(Trait::TakesYields)) return false;
  if (depth == kMostHops) return true;
  const Op& owner = program_[ownerId];
  // A loop's operands, and what it yields, start with the condition.
  const std::size_t position =
      positionIn(root.isBlockArgument ? program_[root.block].arguments : owner.writes, root.id) +
      (owner.is(Trait::Loop) ? 1 : 0);
  const auto needs = [&](const Op& passer) {  // NOLINT(misc-no-recursion)
    if (position >= passer.reads.size()) return true;
    const VarId source = passer.reads[position];
    const Variable& origin = program_[storage_.tensor(source)];
    if (origin.isBlockArgument && program_[origin.block].owner == ownerId &&
        positionIn(program_[origin.block].arguments, origin.id) + 1 == position) {
      return false;
    }
    // A branch may hand on a value of the block around it, if that is the end of it.
    const bool isOuter = owner.is(Trait::Branch) && origin.block == owner.block;
    const bool ends = isOuter ? !origin.persistable &&
                                    lastReads_[storage_.variable(source)] <=
                                        positions_[program_[owner.subBlocks.back()].ops.back().id]
                              : isLastUse(source, passer);
    return !ends || areSeen(source) || std::ranges::count(passer.reads, source) > 1 ||
           hasLiveSource(source, depth + 1);
  };
  if (owner.is(Trait::Loop) && needs(owner)) return true;
  return std::ranges::any_of(owner.subBlocks, [&](BlockId block) {  // NOLINT(misc-no-recursion)
    return program_[block].ops.empty() || needs(program_[block].ops.back());
  });
}

bool Overwrites::leaks(const Op& op) const {
  const VarId operand = operandOf(op);
  return operand && program_[operand].type.kind == VarKind::DenseTensor &&
         hasLiveSource(operand, 0);
}

}  // namespace proglint
