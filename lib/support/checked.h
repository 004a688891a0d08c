#pragma once

#include <cstdint>
#include <limits>
#include <optional>

namespace proglint {

/// Nothing on overflow. Every number in a file is untrusted.
constexpr std::optional<std::int64_t> checkedAdd(std::int64_t left, std::int64_t right) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (right > 0 ? left > Limits::max() - right : left < Limits::min() - right) return std::nullopt;
  return left + right;
}

/// Nothing on overflow.
constexpr std::optional<std::int64_t> checkedMultiply(std::int64_t left, std::int64_t right) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (left == 0 || right == 0) return 0;
  if (left == Limits::min() || right == Limits::min()) return std::nullopt;
  if ((left < 0 ? -left : left) > Limits::max() / (right < 0 ? -right : right)) return std::nullopt;
  return left * right;
}

/// For totals that are only shown: stops at the largest value.
constexpr std::int64_t saturatingAdd(std::int64_t left, std::int64_t right) {
  return checkedAdd(left, right).value_or(std::numeric_limits<std::int64_t>::max());
}

}  // namespace proglint
