#pragma once

#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <string_view>

#include "load/pir/json_tree.h"

namespace proglint {

/// The parser's input. The place is held outside, so that whoever gets the events can move it on.
class SharedPlace {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  explicit SharedPlace(const char*& place) : place_(&place) {}

  reference operator*() const { return **place_; }
  SharedPlace& operator++() {
    ++*place_;
    return *this;
  }
  bool operator==(const SharedPlace& other) const { return *place_ == *other.place_; }

 private:
  const char** place_;
};

/// Arrays and objects that have been parsed, by their exact text.
class ParsedValues {
 public:
  using Entry = std::pair<const std::string_view, JsonNode>;

  /// The one that `rest` starts with, or null.
  [[nodiscard]] const Entry* startOf(std::string_view rest) const {
    // No whole value starts with another, so only the nearest in order can be it.
    const auto nearest = byText_.lower_bound(rest);
    return nearest != byText_.end() && rest.starts_with(nearest->first) ? &*nearest : nullptr;
  }

  void add(std::string_view text, const JsonNode& value) {
    if (text.size() <= kLongest && byText_.size() < kMost) byText_.emplace(text, value);
  }

 private:
  // With these, a look-up takes a bounded time.
  static constexpr std::size_t kLongest = 2048;
  static constexpr std::size_t kMost = 8192;

  std::map<std::string_view, JsonNode, std::greater<>> byText_;
};

}  // namespace proglint
