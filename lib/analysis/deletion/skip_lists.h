#pragma once

#include "semantics/facts.h"

namespace proglint {

inline constexpr std::string_view kSkipListAttribute = "skip_eager_deletion_vars";

/// The variables of a ProgramDesc's sub-blocks that eager deletion must leave alone. Unless the
/// program is partial, the lists of paired control-flow ops are worked out afresh, as Paddle does.
class SkipLists {
 public:
  explicit SkipLists(Facts& facts);

  /// The op whose skip list holds `var`, or none.
  [[nodiscard]] OpId keeper(VarId var) const { return keepers_[var]; }

 private:
  IdMap<VarId, OpId> keepers_;
};

/// The blocks that an op's skip list applies to: its `sub_block`, or else its `blocks`.
std::span<const std::int64_t> ownedBlockIndices(const Op& op);

}  // namespace proglint
