#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/advice/recomputation.h"

namespace proglint {

struct RecomputeAdvice {
  RecomputeStyle style = RecomputeStyle::Calls;
  std::vector<Segment> segments;
  /// Only in RecomputeStyle::Checkpoints.
  std::vector<VarId> checkpoints;
  std::int64_t peakBytes = 0;
  /// Of the ops that run again, and of the whole forward pass. See LayerCost::flops.
  std::optional<std::int64_t> flops = 0;
  std::optional<std::int64_t> forwardFlops = 0;
  /// An op that runs again draws other random numbers the second time.
  bool drawsAgain = false;
};

/// The cheapest plan that was found with a peak of at most `wantedPeak`, or else one with about
/// the lowest peak. Nothing if none lowers it.
std::optional<RecomputeAdvice> adviseRecompute(Facts& facts, const ForwardPass& forward,
                                               const MemoryUsage& usage, std::int64_t wantedPeak);

}  // namespace proglint
