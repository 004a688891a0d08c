#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/memory/usage.h"

namespace proglint {

/// A training program at Paddle's level O2 of automatic mixed precision.
struct MixedPrecision {
  /// The buffers of the usage, with 16 bits for what was computed in 32.
  std::vector<Buffer> buffers;
  /// The weights in 16 bits, which come on top of their master copies.
  std::int64_t addedParameterBytes = 0;
};

/// Nothing if the program has tensors of 16-bit reals already.
std::optional<MixedPrecision> inMixedPrecision(Facts& facts, const MemoryUsage& usage);

}  // namespace proglint
