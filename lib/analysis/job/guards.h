#pragma once

#include <optional>
#include <vector>

#include "analysis/job/conditions.h"
#include "analysis/job/sites.h"

namespace proglint::job {

/// The conditions under which a rank makes its calls.
class Guards {
 public:
  Guards(Facts& facts, const Shapes& shapes, Sites& sites);

  /// Null if the block always runs, once. It lives in the arena of the sites.
  const Guard* of(BlockId block);
  /// Ranks meet whichever way they go, if both sides of a branch make the same calls.
  void joinEqualBranches(std::vector<Call>& calls);

 private:
  bool areTwoSides(BlockId first, BlockId second);

  Facts& facts_;
  const Program& program_;
  const Shapes& shapes_;
  Sites& sites_;
  IdMap<BlockId, std::optional<const Guard*>> guards_;
  /// Worked out for the first call that is in a sub-block.
  IdMap<OpId, Grounds> conditions_;
};

}  // namespace proglint::job
