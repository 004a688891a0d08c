// What is known about a variable where two paths meet.

#include <algorithm>

#include "analysis/shapes/engine.h"

namespace proglint::shapes {
namespace {

DimSpan joinedDims(Arena& arena, DimSpan first, DimSpan second, Origin origin, std::uint64_t salt) {
  if (std::ranges::equal(first, second)) return first;
  const auto dims = arena.copy(first);
  for (std::size_t i = 0; i < dims.size(); ++i) {
    if (first[i] != second[i]) dims[i] = Dim::unknown(origin, salt + i);
  }
  return dims;
}

bool isEmptyArray(const Tensor& tensor) {
  return tensor.kind == VarKind::TensorArray && tensor.values.size() == 1 && tensor.values[0].is(0);
}

bool sameContents(std::span<const double> first, std::span<const double> second) {
  return std::ranges::equal(std::as_bytes(first), std::as_bytes(second));
}

}  // namespace

Tensor joined(Arena& arena, const Tensor& first, const Tensor& second, Origin origin,
              std::uint64_t salt) {
  // An empty array says nothing about its elements.
  const bool bothArrays = first.kind == second.kind && first.kind == VarKind::TensorArray;
  const Tensor& left = bothArrays && isEmptyArray(first) ? second : first;
  const Tensor& right = bothArrays && isEmptyArray(second) ? left : second;
  Tensor both{.kind = left.kind == right.kind ? left.kind : VarKind::Unknown,
              .dataType = left.dataType == right.dataType ? left.dataType : DataType::Unknown,
              .ranked = left.ranked && right.ranked && left.rank() == right.rank(),
              .trusted = left.trusted && right.trusted,
              .rankOrigin = origin};
  salt *= kMaxRank + kMaxValues;
  if (both.ranked) both.dims = joinedDims(arena, left.dims, right.dims, origin, salt);
  if (first.values.size() == second.values.size() && (both.ranked || bothArrays)) {
    both.values = joinedDims(arena, first.values, second.values, origin, salt + kMaxRank);
  }
  if (both.ranked && sameContents(first.reals, second.reals)) both.reals = first.reals;
  return both;
}

bool sameFacts(const Tensor& first, const Tensor& second) {
  return first.kind == second.kind && first.dataType == second.dataType &&
         first.ranked == second.ranked && first.trusted == second.trusted &&
         std::ranges::equal(first.dims, second.dims) &&
         std::ranges::equal(first.values, second.values) && sameContents(first.reals, second.reals);
}

}  // namespace proglint::shapes
