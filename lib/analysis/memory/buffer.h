#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace proglint {

/// Bytes that are needed from step `first` to step `last`, both included. The planner and its parts
/// take buffers whose sizes add up without overflow.
struct Buffer {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::int64_t bytes = 0;
};

/// Where each buffer starts in the arena.
using Offsets = std::vector<std::int64_t>;

/// The bytes alive at each step, for at least `steps` steps.
std::vector<std::int64_t> bytesAlive(std::span<const Buffer> buffers, std::size_t steps = 1);

/// Where the highest buffer ends.
std::int64_t arenaBytes(std::span<const Buffer> buffers, const Offsets& offsets);

}  // namespace proglint
