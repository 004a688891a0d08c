#pragma once

#include <cstddef>

namespace proglint {

// What a loaded program stays within. docs/limits.md states these for users.

/// Protobuf's own limit, which Paddle shares.
inline constexpr std::size_t kMaxFileBytes = (std::size_t{1} << 31U) - 1;
inline constexpr std::size_t kMaxOps = 5'000'000;
inline constexpr std::size_t kMaxVariables = 20'000'000;
inline constexpr std::size_t kMaxBlocks = 200'000;
/// The blocks that one block can see, and the depth of PIR's regions.
inline constexpr std::size_t kMaxNesting = 256;

}  // namespace proglint
