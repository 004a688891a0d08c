#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace proglint {

/// An index that cannot be mixed up with another kind's. It is false when it names nothing.
template <class Tag, std::uint32_t None = std::numeric_limits<std::uint32_t>::max()>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : index_(static_cast<std::uint32_t>(index)) {}

  [[nodiscard]] constexpr std::uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != None; }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  std::uint32_t index_ = None;
};

/// One value for each id.
template <class Key, class Value>
class IdMap {
 public:
  IdMap() = default;
  explicit IdMap(std::size_t size, const Value& initial = Value()) : values_(size, initial) {}

  decltype(auto) operator[](Key id) { return values_[id.index()]; }
  decltype(auto) operator[](Key id) const { return values_[id.index()]; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

 private:
  std::vector<Value> values_;
};

}  // namespace proglint
