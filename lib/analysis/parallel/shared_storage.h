#pragma once

#include <span>

#include "semantics/storage.h"

namespace proglint::parallel {

/// Shows PIR as named storage, like a ProgramDesc: the result of an in-place op is its operand
/// written again, and a list stands for its members.
class SharedStorage {
 public:
  explicit SharedStorage(Facts& facts);

  /// The first value that names the memory of `var`.
  [[nodiscard]] VarId of(VarId var) const {
    const VarId root = lists_.root(var);
    return reused_[root] ? reused_[root] : root;
  }

  /// The tensors in the slot that a ProgramDesc calls `name` and PIR `pirName`.
  [[nodiscard]] std::span<const VarId> tensors(std::span<const Slot> slots, std::string_view name,
                                               std::string_view pirName) const;

  /// The members of `var`; empty if it is no list.
  [[nodiscard]] std::span<const VarId> members(VarId var) const {
    return isList(var) ? lists_.members(of(var)) : std::span<const VarId>();
  }

  [[nodiscard]] bool isList(VarId var) const { return program_[var].type.kind == VarKind::Vector; }

 private:
  void reuse(VarId operand, VarId result);

  const Program& program_;
  const PirStorage& lists_;
  IdMap<VarId, VarId> reused_;
};

}  // namespace proglint::parallel
