#pragma once

#include <optional>

#include "analysis/memory/buffer.h"

namespace proglint {

/// Fills the arena from the bottom up. The lowest ledge of what is placed so far gets the first
/// buffer of `preference` that fits on it in time. The buffers must be sorted by `first`.
///
/// It gives up, with nothing, before it would take more than O(n log n) steps. That cannot happen
/// when `preference` is the buffers' own order.
std::optional<Offsets> packSkyline(std::span<const Buffer> buffers,
                                   std::span<const std::uint32_t> preference);

}  // namespace proglint
