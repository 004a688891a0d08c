#pragma once

#include "analysis/memory/buffer.h"

namespace proglint {

/// Fills the arena from the bottom up, always on the lowest ledge of what is placed so far. Takes
/// O(n log n) however many buffers are alive together, and is exact when lifetimes nest, as they
/// nearly do in training. The buffers must be sorted by `first`, and then the longest first.
Offsets packSkyline(std::span<const Buffer> buffers);

}  // namespace proglint
