#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace proglint {

/// One list for each id, all in a single allocation.
template <class Key, class Value>
class IdLists {
 public:
  IdLists() = default;

  /// Each list keeps the order that its values have in `entries`.
  IdLists(std::size_t keyCount, const std::vector<std::pair<Key, Value>>& entries)
      : starts_(keyCount + 2), values_(entries.size()) {
    for (const auto& entry : entries) ++starts_[entry.first.index() + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const auto& [key, value] : entries) values_[starts_[key.index() + 1]++] = value;
  }

  std::span<const Value> operator[](Key key) const { return slice(values_.data(), key); }
  std::span<Value> operator[](Key key) { return slice(values_.data(), key); }
  [[nodiscard]] std::size_t valueCount() const { return values_.size(); }

 private:
  template <class Element>
  std::span<Element> slice(Element* values, Key key) const {
    return {values + starts_[key.index()], values + starts_[key.index() + 1]};
  }

  std::vector<std::uint32_t> starts_;
  std::vector<Value> values_;
};

}  // namespace proglint
