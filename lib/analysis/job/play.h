#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/job/channels.h"

namespace proglint::job {

/// A rank that cannot get past a call.
struct Wait {
  std::int64_t rank = 0;
  const Call* call = nullptr;
  const Channel* channel = nullptr;
};

/// Where a step ends when each call waits for all parties of its channel, and none gets past a
/// mismatch.
struct Standstill {
  /// `mismatches` are of `channels`, which hold every call of every rank.
  Standstill(Ranks ranks, std::span<const Channel> channels, std::span<const Mismatch> mismatches);

  /// How many of the mismatch's two sides have got as far as their calls.
  [[nodiscard]] int sidesAt(const Mismatch& mismatch) const;

  /// For each rank; the call is null if it reached its end.
  std::vector<Wait> waits;
  /// Ranks of which each waits for the next, and the last for the first; or none.
  std::vector<Wait> cycle;
};

}  // namespace proglint::job
