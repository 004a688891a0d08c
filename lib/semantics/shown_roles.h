#pragma once

#include <optional>

#include "semantics/roles.h"

namespace proglint {

/// The roles to list: the file's own or, if no op has one, those that the ops' types and the flow
/// of gradients imply. Rules go by Roles, which has only what Paddle sees.
class ShownRoles {
 public:
  explicit ShownRoles(Facts& facts);

  [[nodiscard]] std::optional<RoleMask> of(OpId op) const {
    return areInferred() ? inferred_[op] : stored_.of(op);
  }
  [[nodiscard]] bool areInferred() const { return !stored_.anyOpHasOne(); }
  /// False where all that could be inferred is that every op is forward.
  [[nodiscard]] bool areWorthShowing() const { return !areInferred() || trains_; }

 private:
  const Roles& stored_;
  IdMap<OpId, RoleMask> inferred_;
  bool trains_ = false;
};

}  // namespace proglint
