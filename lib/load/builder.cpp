#include "load/builder.h"

#include <fmt/format.h>

#include <utility>

#include "ir/limits.h"
#include "load/load_error.h"
#include "support/id_lists.h"

namespace proglint {

void SlotCollector::endSlot(std::string_view name, bool fromAttribute) {
  slots_.push_back({.name = name, .fromAttribute = fromAttribute});
  ends_.push_back(vars_.size());
}

void SlotCollector::store(Arena& arena, std::span<const Slot>& slots,
                          std::span<const VarId>& vars) {
  vars = arena.copy(vars_);
  for (std::size_t i = 0, start = 0; i < slots_.size(); start = ends_[i++]) {
    slots_[i].vars = vars.subspan(start, ends_[i] - start);
  }
  slots = arena.copy(slots_);
  vars_.clear();
  slots_.clear();
  ends_.clear();
}

ProgramBuilder::ProgramBuilder(Format format, std::string_view noVariable,
                               TraitsOfType traitsOfType)
    : traitsOfType_(traitsOfType) {
  program_.format = format;
  program_.variables.push_back({.name = noVariable});
}

BlockId ProgramBuilder::addBlock(const Block& block) {
  checkLimit(program_.blocks.size() + 1, kMaxBlocks, "blocks");
  const BlockId id(program_.blocks.size());
  program_.blocks.emplace_back(block).id = id;
  return id;
}

void ProgramBuilder::linkBlocks() {
  for (Block& block : program_.blocks) {
    const auto other = [&](std::int64_t index) {
      const BlockId found = program_.blockAt(index);
      return found == block.id ? BlockId() : found;
    };
    block.parent = other(block.storedParent);
    block.forward = other(block.storedForward);
  }
  IdMap<BlockId, BlockId> seenFrom(program_.blocks.size());
  std::vector<BlockId> queue;
  for (Block& block : program_.blocks) {
    queue.assign(1, block.id);
    seenFrom[block.id] = block.id;
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const BlockId next : {program_[queue[i]].parent, program_[queue[i]].forward}) {
        if (next && std::exchange(seenFrom[next], block.id) != block.id) queue.push_back(next);
      }
      checkLimit(queue.size(), kMaxNesting, "blocks nested in one another");
    }
    block.scopes = arena().copy(queue);
  }
}

VarId ProgramBuilder::addVariable(Variable added) {
  checkLimit(program_.variables.size(), kMaxVariables, "variables");
  added.id = VarId(program_.variables.size());
  program_.variables.push_back(added);
  if (const VarId earlier =
          program_.names.assign(added.block, NameTable::Key(added.name), added.id)) {
    variable(earlier).supersededBy = added.id;
  }
  return added.id;
}

VarId ProgramBuilder::undeclared(std::string_view name) {
  const VarId known = program_.findOwn(BlockId(), name);
  return known ? known : addVariable({.name = name});
}

OpId ProgramBuilder::addOp(Op op) {
  checkLimit(program_.ops.size() + 1, kMaxOps, "ops");
  op.id = nextOp();
  const bool continuesBlock = !program_.ops.empty() && program_.ops.back().block == op.block;
  op.index = continuesBlock ? program_.ops.back().index + 1 : 0;
  const auto [entry, isNew] =
      typeIndices_.try_emplace(op.type, static_cast<std::uint32_t>(program_.opTypes.size()));
  if (isNew) {
    program_.opTypes.push_back(op.type);
    program_.opTraits.push_back(traitsOfType_(op.type, program_.format));
  }
  op.typeIndex = entry->second;
  op.traits = program_.opTraits[op.typeIndex];
  for (const BlockId owned : op.subBlocks) {
    Block& block = program_.blocks[owned.index()];
    // Nothing owns the top block, whatever an attribute says.
    if (!block.owner && owned.index() != 0) block.owner = op.id;
  }
  program_.ops.push_back(op);
  return op.id;
}

Program ProgramBuilder::finish() && {
  for (const Op& op : program_.ops) {
    program_.blocks[op.block.index()].ops = {&op - op.index, op.index + std::size_t{1}};
  }
  std::vector<std::pair<BlockId, VarId>> declarations;
  declarations.reserve(program_.variables.size());
  for (const Variable& var : program_.variables) {
    if (var.declared()) declarations.emplace_back(var.block, var.id);
  }
  const IdLists<BlockId, VarId> declared(program_.blocks.size(), declarations);
  for (Block& block : program_.blocks) block.variables = arena().copy(declared[block.id]);
  return std::move(program_);
}

}  // namespace proglint
