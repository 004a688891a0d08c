#pragma once

#include "analysis/shapes/call.h"

namespace proglint::shapes {

// What many shape functions ask of their operands. Each abandons the op if it does not hold.

void requireRank(Call& call, const Tensor& operand, std::size_t least, std::size_t most);
inline void requireRank(Call& call, const Tensor& operand, std::size_t rank) {
  requireRank(call, operand, rank, rank);
}

/// The next operand, of that rank.
Tensor ranked(Call& call, Key slot, std::size_t rank);

void requireType(Call& call, const Tensor& operand, DataType type);
/// int32 or int64.
void requireIndices(Call& call, const Tensor& operand);
void requireSameType(Call& call, const Tensor& first, const Tensor& second);
/// That of both; of the second, for an op that converts the first to it.
DataType sharedType(Call& call, const Tensor& first, const Tensor& second);
/// False if no values of its unknown dims give it that many.
bool mayHaveElements(const Tensor& operand, Dim count);
void requireCount(Call& call, const Tensor& operand, Dim count);

/// `mine`, a size of `first`, has to equal `theirs`, of `second`. Gives the better known of them.
/// `what` is their name in the plural.
Dim agree(Call& call, const Tensor& first, Dim mine, const Tensor& second, Dim theirs,
          std::string_view what);
Dims requireSameShape(Call& call, const Tensor& first, const Tensor& second);

/// NumPy's rule, on dims that belong to the two operands.
Dims broadcast(Call& call, const Tensor& first, DimSpan mine, const Tensor& second, DimSpan theirs);
inline Dims broadcast(Call& call, const Tensor& first, const Tensor& second) {
  return broadcast(call, first, first.dims, second, second.dims);
}

/// PIR's verifier, which the predictor runs, holds the declared types of `vars` to `types`.
void requireDeclaredAs(Call& call, std::span<const VarId> vars, std::span<const Type> types);

/// An attribute that has to be above zero.
std::int64_t positive(Call& call, Key key, std::int64_t fallback);
/// A real attribute that Paddle holds between two limits, both included.
void requireWithin(Call& call, Key key, double least, double most);
void requireLength(Call& call, Key key, const Dims& list, std::size_t length);

/// Paddle 2 holds the `mkldnn_data_type` of some ops to a list, even with oneDNN off.
void requireOneDnnType(Call& call, std::initializer_list<std::string_view> types);

/// Whether a layout attribute puts the channels last. Refuses what is no layout.
bool channelsLast(Call& call, Key key);

inline std::size_t axisAttribute(Call& call, Key key, std::int64_t fallback, std::size_t rank) {
  return call.axis(key, call.integer(key, fallback), rank);
}

/// A scalar takes the axes 0 and -1.
inline std::size_t atLeastOne(std::size_t rank) { return rank == 0 ? 1 : rank; }

/// The type of a complex number's parts, and the reverse. Other types stay as they are.
DataType realType(DataType type);
DataType complexType(DataType type);

/// `x` in the shape of an attribute, where 0 keeps a size and -1 takes the rest; and with its axes
/// in the order of one. An empty attribute leaves `x` as it is.
Tensor fusedReshape(Call& call, const Tensor& x, Key shape);
Tensor reordered(Call& call, const Tensor& x, Key order);

Dims withLeadingOnes(DimSpan dims, std::size_t rank);
Dim diagonalLength(Dim rows, Dim columns, Dim offset);

/// `dims` with the one at `axis` replaced by any number of others.
Dims spliced(DimSpan dims, std::size_t axis, const Dims& replacement);

}  // namespace proglint::shapes
