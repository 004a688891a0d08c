#include <fmt/format.h>

#include "edit/editor.h"
#include "ops/traits.h"
#include "semantics/format_rules.h"
#include "support/usage_error.h"

namespace proglint {

void Editor::moveContents(BlockId from, OpId next) {
  const OpState& place = ops_[next.index()];
  const BlockId to = place.block;
  const OpId owner = program[to].owner;
  const bool isWithin = to == from || (owner && program.enclosingOp(owner, from));
  if (place.removed || isWithin || !created_[from].empty() || !blocks_[from].absorbed.empty())
    throw UsageError("cannot move the contents of a block there");
  const bool declares = formatRules(program).declaresVariables;
  for (const VarId var : program[from].variables) {
    if (declares && !isRemoved(var) && find(to, name(var)))
      throw UsageError(fmt::format("there is a variable `{}`", name(var)));
  }
  for (const VarId var : program[from].variables) {
    if (isRemoved(var) || program[var].supersededBy) continue;
    variables_[var.index()].block = to;
    assignName(var, name(var));
  }
  for (const OpId op : order_[from]) ops_[op.index()].block = to;
  order_[to].splice(place.position, order_[from]);
  blocks_[to].absorbed.push_back(from);
  edited_ = true;
  // Only a block that one of its ops runs can have it as its parent.
  for (const Op& op : program[from].ops) {
    for (const BlockId inner : op.subBlocks) {
      if (program[inner].parent == from) setParent(inner, to);
    }
  }
  if (!program.has(Trait::Gradient)) return;
  for (const Block& block : program.blocks) {
    if (block.forward == from) setForward(block.id, to);
  }
}

void Editor::setParent(BlockId block, BlockId parent) {
  blocks_[block].parent = parent;
  edited_ = true;
}

void Editor::setForward(BlockId block, BlockId forward) {
  blocks_[block].forward = forward;
  edited_ = true;
}

}  // namespace proglint
