#pragma once

#include <map>
#include <span>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// Which names share storage, in three widening senses, and what PIR's lists hold. Each answer is
/// the first name of its kind, and `var` itself where nothing is shared.
class Storage {
 public:
  explicit Storage(Facts& facts);

  /// One variable to the executor, which frees its names together: a tensor array and the result of
  /// writing to it, or a member of a list and the value that is taken out for it.
  [[nodiscard]] VarId variable(VarId var) const { return follow(variables_, var); }
  /// One tensor, so that a write to either name is a write to both: also an in-place op's result
  /// and its operand.
  [[nodiscard]] VarId tensor(VarId var) const { return follow(tensors_, variable(var)); }
  /// One piece of memory: also a view and what it shows, a loop's argument and its result, and the
  /// members of a fused buffer.
  [[nodiscard]] VarId memory(VarId var) const { return follow(memories_, var); }

  /// By position; none for a member that has no number. Empty if `list` is no list.
  [[nodiscard]] std::span<const VarId> members(VarId list) const;
  /// The same for the list as it was before any op changed it in place.
  [[nodiscard]] std::span<const VarId> originalMembers(VarId list) const {
    return members(tensor(list));
  }
  [[nodiscard]] bool isList(VarId var) const { return program_[var].type.kind == VarKind::Vector; }
  /// The tensors in the slot that a ProgramDesc calls `name`; in PIR, the members of a list there.
  [[nodiscard]] std::span<const VarId> tensorsIn(std::span<const Slot> slots,
                                                 std::string_view name) const;

 private:
  /// Empty where no name shares anything.
  using Links = IdMap<VarId, VarId>;

  static VarId follow(const Links& links, VarId var) {
    return links.size() > 0 && links[var] ? links[var] : var;
  }
  void link(Links& links, VarId from, VarId to);
  void findVariables();
  void takeMember(VarId list, std::int64_t position, VarId result);
  void shareTensor(VarId operand, VarId result);
  void shareMemory(std::span<const VarId> sources, std::span<const VarId> results);
  void shareOperands(const Op& op, const OpSchema& schema);
  void shareFusedBuffer(const Op& op);

  const Program& program_;
  Links variables_;
  Links tensors_;
  Links memories_;
  std::map<VarId, std::vector<VarId>> members_;
};

}  // namespace proglint
