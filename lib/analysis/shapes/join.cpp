// What is known about a variable where two paths meet.

#include <algorithm>
#include <optional>

#include "analysis/shapes/engine.h"
#include "ops/traits.h"

namespace proglint::shapes {
namespace {

/// How two numbers that differ become one.
struct Meeting {
  enum class Bound : std::uint8_t {
    None,
    Larger,
    /// For a loop that is run until nothing changes: what grows at all has no bound.
    First,
  };

  Origin origin;
  std::uint64_t salt = 0;
  Bound bound = Bound::None;

  [[nodiscard]] std::optional<std::int64_t> boundOf(std::optional<std::int64_t> first,
                                                    std::optional<std::int64_t> second) const {
    if (bound == Bound::None || !first || !second) return std::nullopt;
    return bound == Bound::First && second > first ? std::nullopt : std::max(first, second);
  }

  [[nodiscard]] Dim of(Dim first, Dim second, std::size_t position) const {
    const auto most = boundOf(first.most(), second.most());
    const bool mayBeNegative = !first.neverNegative() || !second.neverNegative();
    // One unknown has a tighter bound in a branch that tests it.
    if (first == second && (most || !first.bounded())) return first.withBound(most, mayBeNegative);
    // The cause to name is that of the side with no bound.
    for (const Dim dim : {first, second}) {
      if (bound == Bound::Larger && !dim.most()) return Dim::unknown(dim.origin(), salt + position);
    }
    const Dim unknown = Dim::unknown(origin, salt + position);
    return most ? derived(mayBeNegative ? '~' : '^', unknown, *most).withBound(most, mayBeNegative)
                : unknown;
  }
};

DimSpan joinedDims(Arena& arena, DimSpan first, DimSpan second, const Meeting& meeting,
                   std::size_t firstPosition) {
  if (meeting.bound == Meeting::Bound::None && std::ranges::equal(first, second)) return first;
  const auto dims = arena.copy(first);
  for (std::size_t i = 0; i < dims.size(); ++i)
    dims[i] = meeting.of(first[i], second[i], firstPosition + i);
  return dims;
}

bool isEmptyArray(const Tensor& tensor) {
  return tensor.kind == VarKind::TensorArray && tensor.values.size() == 1 && tensor.values[0].is(0);
}

bool sameContents(std::span<const double> first, std::span<const double> second) {
  return std::ranges::equal(std::as_bytes(first), std::as_bytes(second));
}

Tensor joinedTensors(Arena& arena, const Tensor& first, const Tensor& second,
                     const Meeting& meeting) {
  if (first.unwritten || second.unwritten) return first.unwritten ? second : first;
  // An empty array says nothing about its elements.
  const bool bothArrays = first.kind == second.kind && first.kind == VarKind::TensorArray;
  const Tensor& left = bothArrays && isEmptyArray(first) ? second : first;
  const Tensor& right = bothArrays && isEmptyArray(second) ? left : second;
  Tensor both{.kind = left.kind == right.kind ? left.kind : VarKind::Unknown,
              .dataType = left.dataType == right.dataType ? left.dataType : DataType::Unknown,
              .ranked = left.ranked && right.ranked && left.rank() == right.rank(),
              .trusted = left.trusted && right.trusted,
              .rankOrigin = meeting.origin};
  if (both.ranked) both.dims = joinedDims(arena, left.dims, right.dims, meeting, 0);
  if (first.values.size() == second.values.size() && (both.ranked || bothArrays))
    both.values = joinedDims(arena, first.values, second.values, meeting, kMaxRank);
  if (both.ranked && sameContents(first.reals, second.reals)) both.reals = first.reals;
  if (meeting.bound == Meeting::Bound::None) return both;
  const std::int64_t leftMost = mostElementOf(left);
  const std::int64_t rightMost = mostElementOf(right);
  if (leftMost >= 0 && rightMost >= 0)
    both.mostElement = meeting.boundOf(leftMost, rightMost).value_or(-1);
  return both;
}

/// Paddle's converter gives a scalar to a variable that has no value yet on one path.
bool standsInFor(const Tensor& scalar, const Tensor& other) {
  return scalar.kind == VarKind::DenseTensor && other.kind == scalar.kind && scalar.ranked &&
         other.ranked && scalar.rank() == 0 && other.rank() > 0;
}

}  // namespace

Tensor Engine::join(const Op& op, const Tensor& first, const Tensor& second, std::uint64_t salt) {
  Meeting meeting{Origin(Cause::Varies, op.id.index()), salt * (kMaxRank + kMaxValues)};
  if (!seeksLargest) return joinedTensors(arena(), first, second, meeting);
  const bool repeats = !op.subBlocks.empty() && !op.is(Trait::Branch, Trait::CallsBlock) &&
                       !shapes_.runs_[op.subBlocks.front()];
  meeting.bound = repeats ? Meeting::Bound::First : Meeting::Bound::Larger;
  if (!repeats) meeting.salt += iterationSalt();
  const auto inPlaceOf = [&](const Tensor& value, const Tensor& other) {
    if (!standsInFor(value, other)) return value;
    // A loop's first pass has no bound to keep but that of the real value.
    if (repeats) return Call::like(other);
    return Call(*this, op).tensor(other.dataType, Dims::repeated(other.rank(), 1));
  };
  return joinedTensors(arena(), inPlaceOf(first, second), inPlaceOf(second, first), meeting);
}

bool sameFacts(const Tensor& first, const Tensor& second) {
  return first.kind == second.kind && first.dataType == second.dataType &&
         first.ranked == second.ranked && first.trusted == second.trusted &&
         first.unwritten == second.unwritten && first.mostElement == second.mostElement &&
         std::ranges::equal(first.dims, second.dims) &&
         std::ranges::equal(first.values, second.values) && sameContents(first.reals, second.reals);
}

}  // namespace proglint::shapes
