#pragma once

#include <vector>

#include "compare/op_graph.h"

namespace proglint {

/// Which op of a new program is which op of an old one. Partners always have one type.
///
/// It goes from sure evidence to weak: ops with a history or a landmark that is unique on both
/// sides; then the ops that feed partners at the same input; then, between the partners so far, the
/// ops that come in the same order. Equal attributes go first, then the type alone. The time is
/// O(n log n).
class OpAlignment {
 public:
  OpAlignment(const OpGraph& older, const OpGraph& newer);

  /// None for an op that was removed, or added.
  [[nodiscard]] OpId newOf(OpId old) const { return old ? newOf_[old] : OpId(); }
  [[nodiscard]] OpId oldOf(OpId recent) const { return recent ? oldOf_[recent] : OpId(); }

  const OpGraph& before;
  const OpGraph& after;

 private:
  using Key = std::uint64_t OpKeys::*;

  void pair(OpId old, OpId recent);
  void pairByKey(Key key, bool onlyUnique);
  void pairSources(Key key);
  void pairInOrder(Key key, bool withConstants);

  IdMap<OpId, OpId> newOf_;
  IdMap<OpId, OpId> oldOf_;
  /// The old ops that have a partner, in the order found.
  std::vector<OpId> paired_;
};

}  // namespace proglint
