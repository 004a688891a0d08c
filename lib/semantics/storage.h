#pragma once

#include <map>
#include <span>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// Which PIR values are one variable to the executor, and what lists hold. In a ProgramDesc every
/// variable is its own storage and there is no list.
class PirStorage {
 public:
  explicit PirStorage(Facts& facts);

  /// The first value that names the same variable: the array of an `array_write_` result, the
  /// member that a `split` or `slice` of a list takes out. Otherwise `value` itself.
  [[nodiscard]] VarId root(VarId value) const { return roots_[value] ? roots_[value] : value; }

  /// By position; none for a member that has no number. Empty if `list` is no list.
  [[nodiscard]] std::span<const VarId> members(VarId list) const;

 private:
  void takeMember(const Program& program, VarId list, std::int64_t position, VarId result);

  IdMap<VarId, VarId> roots_;
  std::map<VarId, std::vector<VarId>> members_;
};

/// A PIR op that only names values, and that the executor has no instruction for.
bool runsNoInstruction(const Op& op);

}  // namespace proglint
