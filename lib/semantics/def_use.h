#pragma once

#include <span>

#include "semantics/facts.h"
#include "support/id_lists.h"

namespace proglint {

struct Use {
  OpId op;
  /// The position among the op's inputs, for a read, or among its outputs.
  std::uint32_t slot = 0;
};

/// The ops that name each variable, in the order of their ids. An op is there once for each time
/// that it names the variable.
class DefUse {
 public:
  explicit DefUse(Facts& facts);

  [[nodiscard]] std::span<const Use> writers(VarId var) const { return writers_[var]; }
  [[nodiscard]] std::span<const Use> readers(VarId var) const { return readers_[var]; }

  /// The op that writes `var`, if exactly one does.
  [[nodiscard]] OpId soleWriter(VarId var) const {
    const auto all = writers(var);
    return !all.empty() && all.front().op == all.back().op ? all.front().op : OpId();
  }

 private:
  IdLists<VarId, Use> writers_;
  IdLists<VarId, Use> readers_;
};

}  // namespace proglint
