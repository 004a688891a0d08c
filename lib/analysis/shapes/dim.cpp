#include "analysis/shapes/dim.h"

#include <algorithm>
#include <limits>

#include "support/checked.h"

namespace proglint::shapes {
namespace {

constexpr std::uint64_t stirred(std::uint64_t state, std::uint64_t more) {
  state = (state ^ (state >> 29U) ^ more) * 0x9E3779B97F4A7C15U + 0x632BE59BD9B4E019U;
  return (state ^ (state >> 32U)) * 0xD6E8FEB86659FD93U;
}

/// Odd, so that it has an inverse, and never the 1 that stands for a known number.
constexpr std::uint32_t symbolFrom(std::uint64_t hash) {
  return static_cast<std::uint32_t>(hash >> 32U) | 3U;
}

/// Modulo 2^32, by Newton's method.
constexpr std::uint32_t inverseOf(std::uint32_t odd) {
  std::uint32_t inverse = odd;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

Origin harderOrigin(Dim left, Dim right) {
  if (left.known()) return right.origin();
  if (right.known()) return left.origin();
  return right.origin().cause() > left.origin().cause() ? right.origin() : left.origin();
}

Dim overflowed(std::int64_t left, std::int64_t right) {
  return Dim::unknown(Origin(Cause::Overflow), stirred(stirred(0, left), right));
}

bool dividesSafely(std::int64_t dividend, std::int64_t divisor) {
  return divisor != 0 && dividend != std::numeric_limits<std::int64_t>::min();
}

}  // namespace

Dim Dim::unknown(Origin origin, std::uint64_t salt) {
  Dim dim(1);
  const std::uint64_t hash = stirred(static_cast<std::uint64_t>(origin.cause()), 0);
  dim.symbol_ = symbolFrom(stirred(stirred(hash, origin.place()), salt));
  dim.origin_ = origin;
  return dim;
}

Dim derived(char operation, Dim left, Dim right) {
  std::uint64_t hash = stirred(0, static_cast<std::uint64_t>(operation));
  for (const Dim part : {left, right}) hash = stirred(stirred(hash, part.factor_), part.symbol_);
  Dim dim(1);
  dim.symbol_ = symbolFrom(hash);
  dim.origin_ = harderOrigin(left, right);
  return dim;
}

Dim operator+(Dim left, Dim right) {
  if (left.is(0)) return right;
  if (right.is(0)) return left;
  if (left.symbol_ != right.symbol_) return derived('+', left, right);
  const auto sum = checkedAdd(left.factor_, right.factor_);
  if (!sum) return overflowed(left.factor_, right.factor_);
  left.factor_ = *sum;
  return *sum == 0 ? Dim(0) : left;
}

Dim operator*(Dim left, Dim right) {
  const auto factor = checkedMultiply(left.factor_, right.factor_);
  if (!factor) return overflowed(left.factor_, right.factor_);
  if (*factor == 0) return 0;
  Dim dim(*factor);
  dim.symbol_ = left.symbol_ * right.symbol_;
  dim.origin_ = harderOrigin(left, right);
  return dim;
}

Dim exactQuotient(Dim left, Dim right) {
  if (!dividesSafely(left.factor_, right.factor_) || left.factor_ % right.factor_ != 0) {
    return left / right;
  }
  if (left.is(0)) return 0;
  Dim dim(left.factor_ / right.factor_);
  dim.symbol_ = left.symbol_ * inverseOf(right.symbol_);
  dim.origin_ = harderOrigin(left, right);
  return dim;
}

Dim operator/(Dim left, Dim right) {
  if (!dividesSafely(left.factor_, right.factor_)) return Dim::unknown(Origin(Cause::Fault));
  if (left.symbol_ == right.symbol_) return left.factor_ / right.factor_;
  if (!right.known() || left.factor_ % right.factor_ != 0) return derived('/', left, right);
  left.factor_ /= right.factor_;
  return left;
}

Dim smaller(Dim left, Dim right) {
  if (left.known() && right.known()) return std::min(left.value(), right.value());
  return left == right ? left : derived('<', left, right);
}

Dim larger(Dim left, Dim right) {
  if (left.known() && right.known()) return std::max(left.value(), right.value());
  return left == right ? left : derived('>', left, right);
}

Dim product(DimSpan dims) {
  Dim all = 1;
  for (const Dim dim : dims) all = all * dim;
  return all;
}

bool allKnown(DimSpan dims) { return std::ranges::all_of(dims, &Dim::known); }

}  // namespace proglint::shapes
