#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace proglint {

/// A position in the old sequence and one in the new.
using IndexPair = std::pair<std::uint32_t, std::uint32_t>;

/// Pairs of equal keys, rising on both sides. It is a longest such list if the sequences are within
/// 128 edits of each other. Beyond that it settles for less, so that the time stays linear.
std::vector<IndexPair> commonSubsequence(std::span<const std::uint64_t> before,
                                         std::span<const std::uint64_t> after);

/// Of pairs whose first members rise, a longest selection whose second members rise too.
std::vector<IndexPair> longestRisingRun(std::span<const IndexPair> pairs);

}  // namespace proglint
