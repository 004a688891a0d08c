#pragma once

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <string_view>

namespace proglint {

template <class Range, class Value>
constexpr bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

constexpr bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return contains(choices, text);
}

constexpr bool hasSubstring(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace proglint
