#pragma once

#include <cstdint>
#include <vector>

#include "semantics/facts.h"

namespace proglint::parallel {

/// The top block when every op takes one step and starts as early as its edges allow. PIR's ops
/// that only name values take no step.
struct EarliestSchedule {
  explicit EarliestSchedule(Facts& facts);

  std::size_t opCount = 0;
  /// A longest chain, with one op of each level.
  std::vector<OpId> criticalPath;
  /// The first of the levels that have the most ops, counted from 0.
  std::uint32_t widestLevel = 0;
  std::vector<OpId> widestOps;
};

}  // namespace proglint::parallel
