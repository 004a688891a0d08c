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

/// For the result of an operation, which takes over no bound.
Origin harderOrigin(Dim left, Dim right) {
  const auto explains = [](Dim dim) { return !dim.known() && !dim.bounded(); };
  if (!explains(left)) return explains(right) ? right.origin() : Origin(Cause::Data);
  return explains(right) && right.origin().cause() > left.origin().cause() ? right.origin()
                                                                           : left.origin();
}

/// Whether one has a bound, and the other a bound or a value.
bool haveBounds(Dim left, Dim right) {
  return (left.bounded() || right.bounded()) && left.most() && right.most();
}

bool mayBeNegative(Dim left, Dim right) { return !left.neverNegative() || !right.neverNegative(); }

/// `quotient` with the bound that follows from those of its operands.
Dim boundedQuotient(Dim quotient, Dim left, Dim right) {
  if (!haveBounds(left, right) || !right.neverNegative()) return quotient;
  return quotient.withBound(left.most().value_or(0) / (right.known() ? right.value() : 1),
                            !left.neverNegative());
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

std::optional<std::int64_t> Dim::most() const {
  if (known()) return factor_;
  if (!origin_.bounded() || (factor_ < 0 && !origin_.neverNegative())) return std::nullopt;
  return factor_ < 0 ? 0 : checkedMultiply(factor_, origin_.most());
}

Dim Dim::within(std::int64_t limit) const {
  return withBound(std::min(limit, most().value_or(limit)), false);
}

Dim Dim::withBound(std::optional<std::int64_t> limit, bool mayBeNegative) const {
  if (known() || !limit) return *this;
  // The bound is kept for the unknown without its factor.
  Dim dim = factor_ > 0 ? *this : derived('=', *this, 0);
  dim.origin_ =
      Origin::upTo(*limit / dim.factor_ + (*limit % dim.factor_ > 0 ? 1 : 0), mayBeNegative);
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
  if (left.symbol_ != right.symbol_) {
    const Dim sum = derived('+', left, right);
    if (!haveBounds(left, right)) return sum;
    return sum.withBound(checkedAdd(left.most().value_or(0), right.most().value_or(0)),
                         mayBeNegative(left, right));
  }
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
  if (left.known() || right.known()) {
    dim.origin_ = left.known() ? right.origin_ : left.origin_;
  } else if (left.bounded() && right.bounded() && !mayBeNegative(left, right)) {
    dim.origin_ = Origin::upTo(left.origin_.most() * right.origin_.most(), false);
  } else {
    dim.origin_ = harderOrigin(left, right);
  }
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
  return boundedQuotient(dim, left, right);
}

Dim operator/(Dim left, Dim right) {
  if (!dividesSafely(left.factor_, right.factor_)) return Dim::unknown(Origin(Cause::Fault));
  if (left.symbol_ == right.symbol_) return left.factor_ / right.factor_;
  if (!right.known() || left.factor_ % right.factor_ != 0)
    return boundedQuotient(derived('/', left, right), left, right);
  left.factor_ /= right.factor_;
  return left;
}

std::optional<bool> isBelow(Dim left, Dim right) {
  if (const auto most = left.most(); most && right.known() && *most < right.value()) return true;
  if (const auto most = right.most(); most && left.known() && *most <= left.value()) return false;
  return std::nullopt;
}

Dim smaller(Dim left, Dim right) {
  if (left.known() && right.known()) return std::min(left.value(), right.value());
  if (left == right) return left;
  const Dim least = derived('<', left, right);
  if (!left.bounded() && !right.bounded()) return least;
  constexpr std::int64_t kNone = std::numeric_limits<std::int64_t>::max();
  return least.withBound(std::min(left.most().value_or(kNone), right.most().value_or(kNone)),
                         mayBeNegative(left, right));
}

Dim larger(Dim left, Dim right) {
  if (left.known() && right.known()) return std::max(left.value(), right.value());
  if (left == right) return left;
  const Dim greatest = derived('>', left, right);
  if (!haveBounds(left, right)) return greatest;
  return greatest.withBound(std::max(left.most(), right.most()),
                            !left.neverNegative() && !right.neverNegative());
}

Dim product(DimSpan dims) {
  Dim all = 1;
  for (const Dim dim : dims) all = all * dim;
  return all;
}

bool allKnown(DimSpan dims) { return std::ranges::all_of(dims, &Dim::known); }

}  // namespace proglint::shapes
