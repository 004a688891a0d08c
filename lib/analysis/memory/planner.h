#pragma once

#include "analysis/memory/buffer.h"

namespace proglint {

struct Plan {
  Offsets offsets;
  std::int64_t bytes = 0;
  /// No plan is smaller: the most bytes alive at once, each size rounded up to the alignment.
  std::int64_t lowerBound = 0;
};

/// Offsets in one arena, such that buffers which are alive together do not overlap. The search is
/// bounded by steps, in proportion to the number of buffers, so the result is always the same.
Plan planArena(std::span<const Buffer> buffers, std::int64_t alignment = 1);

}  // namespace proglint
