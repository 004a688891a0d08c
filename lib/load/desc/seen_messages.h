#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/quick_hash.h"

namespace proglint {

/// What recent messages were decoded to. Most of a file's attributes and types are repeats.
template <class Result>
class SeenMessages {
 public:
  explicit SeenMessages(std::size_t expected)
      : entries_(std::bit_ceil(std::clamp<std::size_t>(expected, 1, kMostKept))) {}

  /// `decode` may set `defect`, and then runs again for the next such message.
  template <class Decode>
  Result get(std::string_view message, const std::string& defect, Decode decode) {
    if (message.empty() || message.size() > kLongest) return decode();
    auto& [seen, result] = entries_[quickHash(message) & (entries_.size() - 1)];
    if (seen == message) return result;
    result = decode();
    seen = defect.empty() ? message : std::string_view();
    return result;
  }

 private:
  static constexpr std::size_t kMostKept = 512;
  /// A longer one is a call stack, which seldom repeats.
  static constexpr std::size_t kLongest = 128;

  std::vector<std::pair<std::string_view, Result>> entries_;
};

}  // namespace proglint
