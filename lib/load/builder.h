#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/program.h"

namespace proglint {

/// Collects the slots of one side of an op.
class SlotCollector {
 public:
  void add(VarId var) { vars_.push_back(var); }
  /// Ends a slot that holds what was added since the last one.
  void endSlot(std::string_view name, bool fromAttribute = false);
  /// Moves all into `arena` and starts afresh.
  void store(Arena& arena, std::span<const Slot>& slots, std::span<const VarId>& vars);

 private:
  std::vector<VarId> vars_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> ends_;
};

/// What the loaders of all formats share: it hands out ids and links the parts of a program.
class ProgramBuilder {
 public:
  using TraitsOfType = TraitSet (*)(std::string_view type, Format format);

  /// `noVariable` is how the format spells an absent variable.
  ProgramBuilder(Format format, std::string_view noVariable, TraitsOfType traitsOfType);

  Program& program() { return program_; }
  Arena& arena() { return program_.arena; }
  Variable& variable(VarId id) { return program_.variables[id.index()]; }

  BlockId addBlock(const Block& block);
  /// Call after the last addBlock and before a name is looked up through blocks.
  void linkBlocks();

  /// Declares the variable in its block, or records an undeclared one if it has none.
  VarId addVariable(Variable added);
  /// The one variable that stands for every use of an undeclared `name`.
  VarId undeclared(std::string_view name);

  /// Ops must come block by block, in order. Fills in the id, index, type index and traits.
  OpId addOp(Op op);
  [[nodiscard]] OpId nextOp() const { return OpId(program_.ops.size()); }

  Program finish() &&;

 private:
  Program program_;
  TraitsOfType traitsOfType_;
  std::unordered_map<std::string_view, std::uint32_t> typeIndices_;
};

}  // namespace proglint
