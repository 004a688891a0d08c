#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "analysis/shapes/small_vector.h"

namespace proglint::shapes {

/// Why a number is not known, from the easiest to remove to the hardest.
enum class Cause : std::uint8_t {
  Input,        ///< It hangs on a dynamic dimension of an input.
  Undescribed,  ///< A variable that no op wrote does not declare it.
  Varies,       ///< It differs between a loop's iterations or between branches.
  Data,         ///< It depends on the contents of tensors: nonzero, NMS, LoD.
  NoFunction,   ///< The op has no shape function, or uses a form that its function lacks.
  Fault,        ///< The op cannot run.
  Overflow,
};

/// A cause with its place: an op's index, or for Cause::Input the number of the dimension. While
/// upper bounds are sought, an unknown that has one holds it here instead.
class Origin {
 public:
  static constexpr std::uint32_t kNowhere = (1U << 28U) - 1;
  static constexpr std::int64_t kLargestBound = (std::int64_t{1} << 30U) - 1;

  constexpr Origin() = default;
  constexpr explicit Origin(Cause cause, std::uint32_t place = kNowhere)
      : bits_(static_cast<std::uint32_t>(cause) << 28U | (place & kNowhere)) {}

  /// Past kLargestBound there is no bound.
  static constexpr Origin upTo(std::int64_t most, bool mayBeNegative) {
    Origin origin(Cause::Data);
    if (most > kLargestBound) return origin;
    origin.bits_ = kBounded | (mayBeNegative ? kSigned : 0);
    origin.bits_ |= static_cast<std::uint32_t>(most < 0 ? 0 : most);
    return origin;
  }

  [[nodiscard]] constexpr Cause cause() const {
    return bounded() ? Cause::Data : static_cast<Cause>(bits_ >> 28U);
  }
  [[nodiscard]] constexpr std::uint32_t place() const {
    return bounded() ? kNowhere : bits_ & kNowhere;
  }
  [[nodiscard]] constexpr bool bounded() const { return (bits_ & kBounded) != 0; }
  /// These two are for a bounded one.
  [[nodiscard]] constexpr std::int64_t most() const { return bits_ & (kSigned - 1); }
  [[nodiscard]] constexpr bool neverNegative() const { return (bits_ & kSigned) == 0; }

 private:
  static constexpr std::uint32_t kBounded = 1U << 31U;
  static constexpr std::uint32_t kSigned = 1U << 30U;

  std::uint32_t bits_ = 0;
};

/// A whole number, or a known multiple of an unknown one.
///
/// An unknown is an odd hash of the expression that made it, so equal expressions compare equal
/// with no table. Products multiply the hashes, which lets common factors cancel.
class Dim {
 public:
  constexpr Dim() = default;
  constexpr Dim(std::int64_t value) : factor_(value) {}

  /// Equal only to an unknown with the same origin and `salt`.
  static Dim unknown(Origin origin, std::uint64_t salt = 0);

  [[nodiscard]] constexpr bool known() const { return symbol_ == 1; }
  [[nodiscard]] constexpr bool is(std::int64_t number) const {
    return known() && factor_ == number;
  }
  [[nodiscard]] constexpr bool below(std::int64_t number) const {
    return known() && factor_ < number;
  }
  /// -1 if not known.
  [[nodiscard]] constexpr std::int64_t value() const { return known() ? factor_ : -1; }
  [[nodiscard]] constexpr Origin origin() const { return origin_; }

  /// An unknown with an upper bound, which arithmetic passes on.
  [[nodiscard]] constexpr bool bounded() const { return !known() && origin_.bounded(); }
  /// Its value or its upper bound.
  [[nodiscard]] std::optional<std::int64_t> most() const;
  [[nodiscard]] constexpr bool neverNegative() const {
    return factor_ >= 0 && (known() || (origin_.bounded() && origin_.neverNegative()));
  }
  /// The same number, where it is certain to lie between 0 and `limit`.
  [[nodiscard]] Dim within(std::int64_t limit) const;
  /// The same unknown, with this bound in place of the one it had, if any.
  [[nodiscard]] Dim withBound(std::optional<std::int64_t> limit, bool mayBeNegative) const;

  /// Certainly equal.
  friend constexpr bool operator==(Dim left, Dim right) {
    return left.factor_ == right.factor_ && left.symbol_ == right.symbol_;
  }

  friend Dim operator+(Dim left, Dim right);
  friend Dim operator*(Dim left, Dim right);
  /// Rounds towards zero, as Paddle's formulas do.
  friend Dim operator/(Dim left, Dim right);
  /// For a division that is known to leave no remainder.
  friend Dim exactQuotient(Dim left, Dim right);
  /// The result of any other `operation` on two numbers, of which at least one is unknown.
  friend Dim derived(char operation, Dim left, Dim right);

 private:
  std::int64_t factor_ = 0;
  std::uint32_t symbol_ = 1;
  Origin origin_;
};

using DimSpan = std::span<const Dim>;
using Dims = SmallVector<Dim>;

inline Dim operator-(Dim left, Dim right) { return left + right * -1; }
inline Dim ceilQuotient(Dim left, Dim right) { return (left + (right - 1)) / right; }

/// Certainly not equal.
constexpr bool differ(Dim left, Dim right) {
  return left.known() && right.known() && left != right;
}

/// Different multiples of one size of an input, which are equal only if that input is empty.
inline bool outOfProportion(Dim left, Dim right) {
  return !left.known() && left.origin().cause() == Cause::Input && left != right && !right.is(0) &&
         (left / right).known();
}

/// Whether `left < right`, if their values or bounds decide it.
std::optional<bool> isBelow(Dim left, Dim right);

Dim smaller(Dim left, Dim right);
Dim larger(Dim left, Dim right);
Dim product(DimSpan dims);
bool allKnown(DimSpan dims);

}  // namespace proglint::shapes
