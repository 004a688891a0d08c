#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "load/pir/json_tree.h"
#include "support/quick_hash.h"

namespace proglint {

/// Arrays and objects that have been parsed, by their exact text.
class ParsedValues {
 public:
  struct Entry {
    std::string_view text;
    JsonNode value;
    std::uint32_t older = 0;
  };

  explicit ParsedValues(std::size_t fileBytes)
      : newest_(std::bit_ceil(std::clamp<std::size_t>(fileBytes / 128, 1, kMost))) {}

  /// Where a value ends is not known before it is parsed, so its bucket goes by how `rest` starts.
  [[nodiscard]] std::size_t bucketOf(std::string_view rest) const {
    return quickHash(rest.substr(0, kHashed)) & (newest_.size() - 1);
  }

  /// The one that `rest` starts with, or null. It is valid until the next `add`.
  [[nodiscard]] const Entry* startOf(std::size_t bucket, std::string_view rest) const {
    std::uint32_t at = newest_[bucket];
    for (std::size_t tries = 0; at != 0 && tries < kMostTries; ++tries, at = entries_[at].older) {
      if (rest.starts_with(entries_[at].text)) return &entries_[at];
    }
    return nullptr;
  }

  void add(std::size_t bucket, std::string_view text, const JsonNode& value) {
    if (text.size() > kLongest || entries_.size() > kMost) return;
    entries_.push_back({text, value, newest_[bucket]});
    newest_[bucket] = static_cast<std::uint32_t>(entries_.size() - 1);
  }

 private:
  /// Enough for a tensor's type to reach its dims.
  static constexpr std::size_t kHashed = 56;
  // With these, a look-up takes a bounded time.
  static constexpr std::size_t kLongest = 2048;
  static constexpr std::size_t kMost = 8192;
  static constexpr std::size_t kMostTries = 8;

  std::vector<std::uint32_t> newest_;
  /// The first stands for none.
  std::vector<Entry> entries_{1};
};

}  // namespace proglint
