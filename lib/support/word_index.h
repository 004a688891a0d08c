#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "support/quick_hash.h"

namespace proglint {

/// Values by word, for an embedded table. Every run builds it, so it allocates nothing per word.
template <class Value>
class WordIndex {
 public:
  explicit WordIndex(std::size_t expected) : newest_(std::bit_ceil(expected), kNone) {
    entries_.reserve(expected);
  }

  /// `word` must outlive this, and may have several values.
  void add(std::string_view word, const Value& value) {
    std::uint32_t& newest = newest_[bucketOf(word)];
    entries_.push_back({word, value, newest});
    newest = static_cast<std::uint32_t>(entries_.size() - 1);
  }

  /// Calls `visit` with each value of `word`, the latest first.
  template <class Visit>
  void forEach(std::string_view word, Visit visit) const {
    for (std::uint32_t at = newest_[bucketOf(word)]; at != kNone; at = entries_[at].older) {
      if (entries_[at].word == word) visit(entries_[at].value);
    }
  }

  /// The value that was added first, or null.
  [[nodiscard]] const Value* find(std::string_view word) const {
    const Value* found = nullptr;
    forEach(word, [&](const Value& value) { found = &value; });
    return found;
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Entry {
    std::string_view word;
    Value value;
    std::uint32_t older = kNone;
  };

  [[nodiscard]] std::size_t bucketOf(std::string_view word) const {
    return quickHash(word) & (newest_.size() - 1);
  }

  std::vector<std::uint32_t> newest_;
  std::vector<Entry> entries_;
};

}  // namespace proglint
