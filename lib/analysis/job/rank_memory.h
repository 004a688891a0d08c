#pragma once

#include <cstdint>
#include <optional>

#include "analysis/job/digest.h"
#include "semantics/facts.h"

namespace proglint::job {

struct RankMemory {
  std::int64_t parameterBytes = 0;
  std::int64_t peakBytes = 0;
  /// Otherwise the figures are lower bounds.
  bool exact = false;
};

/// Nothing if the sizes overflow.
std::optional<RankMemory> measureMemory(Facts& facts);

/// Equal for programs that need the same memory under the same options. It leaves out what tells
/// the replicas of a stage apart: their rings, peers, devices and seeds.
Digest digestOfSizes(const Program& program);

}  // namespace proglint::job
