// Linear algebra and Fourier transforms, where a formula does not do.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

Tensor matricesIn(Call& call, Key slot) {
  const Tensor operand = call.in(slot);
  requireRank(call, operand, 2, kMaxRank);
  return operand;
}

Tensor squareMatricesIn(Call& call, Key slot) {
  const Tensor operand = matricesIn(call, slot);
  if (differ(operand.dims.back(), operand.dims[operand.rank() - 2]))
    call.conflict(operand, "needs square matrices, but is given {}", call.show(operand));
  return operand;
}

DimSpan batchDims(const Tensor& matrices) { return matrices.dims.first(matrices.rank() - 2); }

void sameSquareMatrices(Call& call) {
  call.out(Call::like(squareMatricesIn(call, call.has("X") ? "X" : "Input")));
}

void outSolution(Call& call, const Tensor& system, const Tensor& sides) {
  requireSameType(call, system, sides);
  Dims dims = broadcast(call, system, batchDims(system), sides, batchDims(sides));
  dims.add(agree(call, sides, sides.dims[sides.rank() - 2], system, system.dims.back(),
                 "numbers of equations"));
  dims.add(sides.dims.back());
  call.out(sides.dataType, dims);
}

void solveFactored(Call& call) {
  if (call.name == "lu_solve")
    return outSolution(call, squareMatricesIn(call, "lu"), matricesIn(call, "b"));
  const bool systemFirst = call.name == "triangular_solve";
  const Tensor system = squareMatricesIn(call, systemFirst ? "X" : "Y");
  outSolution(call, system, matricesIn(call, systemFirst ? "Y" : "X"));
}

/// The right side is taken for vectors if it has the shape of the system without its last axis.
void solveSystem(Call& call) {
  const Tensor x = squareMatricesIn(call, "X");
  const Tensor y = call.in("Y");
  requireRank(call, y, 1, kMaxRank);
  // Paddle 3 skips every other check where there is nothing to solve.
  if (product(x.dims).is(0) || product(y.dims).is(0)) throw Abandoned{};
  const DimSpan columns = x.dims.first(x.rank() - 1);
  if (y.rank() == 1 || std::ranges::equal(columns, y.dims)) {
    agree(call, y, y.dims.back(), x, x.dims.back(), "numbers of equations");
    return call.out(y.dataType, columns);
  }
  const auto mayEqual = [](Dim a, Dim b) { return !differ(a, b); };
  if (std::ranges::equal(columns, y.dims, mayEqual)) throw Abandoned{Cause::Data};
  outSolution(call, x, y);
}

/// The kernel makes one axis of the batch, although the result is declared with all.
void singularValues(Call& call) {
  const Tensor x = matricesIn(call, "X");
  const Dim count = smaller(x.dims[x.rank() - 2], x.dims.back());
  call.out(realType(x.dataType), x.rank() == 2 ? Dims{count} : Dims{product(batchDims(x)), count});
}

void matrixRank(Call& call) {
  const Tensor x = matricesIn(call, "X");
  Dims dims = batchDims(x);
  for (const Key slot : {Key("TolTensor", "atol_tensor"), Key("atol"), Key("rtol")}) {
    if (const auto limit = call.optional(slot))
      dims = broadcast(call, x, dims, *limit, limit->dims);
  }
  call.out(call.release.majorVersion() < 3 ? DataType::Int32 : DataType::Int64, dims);
}

void multiplyChain(Call& call) {
  const auto chain = call.list("X");
  for (std::size_t i = 0; i < chain.size(); ++i) {
    requireRank(call, chain[i], i == 0 || i + 1 == chain.size() ? 1 : 2, 2);
    if (i == 0) continue;
    requireSameType(call, chain[0], chain[i]);
    agree(call, chain[i], chain[i].dims[0], chain[i - 1], chain[i - 1].dims.back(), "inner sizes");
  }
  Dims dims = chain.front().dims.first(chain.front().rank() - 1);
  dims.append(chain.back().dims.subspan(1));
  call.out(chain[0].dataType, dims);
}

void kroneckerProduct(Call& call) {
  const Tensor x = call.in("X");
  const Tensor y = call.in("Y");
  Dims dims = withLeadingOnes(x.dims, y.rank());
  const Dims factors = withLeadingOnes(y.dims, x.rank());
  for (std::size_t i = 0; i < dims.size(); ++i) dims[i] = dims[i] * factors[i];
  call.out(std::max(x.dataType, y.dataType), dims);
}

void complexFromParts(Call& call) {
  const Tensor real = call.in({"X", "real"});
  const Tensor imaginary = call.in({"Y", "imag"});
  requireSameType(call, real, imaginary);
  call.out(complexType(real.dataType), broadcast(call, real, imaginary));
}

/// Of a real signal's spectrum, half is enough.
void realTransform(Call& call) {
  const Tensor x = call.in("X");
  Dims axes = call.constants({"axes"});
  if (axes.empty()) call.refuse("axes", "has no axes");
  Dims dims = x.dims;
  Dim& last = dims[call.axis("axes", axes.back(), x.rank())];
  if (call.name == "fft_r2c") {
    if (call.flag("onesided")) last = last / 2 + 1;
    return call.out(complexType(x.dataType), dims);
  }
  const std::int64_t asked = call.integer("last_dim_size", 0);
  last = asked == 0 ? (last - 1) * 2 : asked;
  call.out(realType(x.dataType), dims);
}

Dim distanceFromDiagonal(Call& call) {
  const Dim offset = call.integer("offset", 0);
  return larger(offset, offset * -1);
}

void makeOrTakeDiagonal(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 0, 2);
  if (x.rank() == 2)
    return call.out(x.dataType, {diagonalLength(x.dims[0], x.dims[1], call.integer("offset", 0))});
  const Dim side = product(x.dims) + distanceFromDiagonal(call);
  call.out(x.dataType, {side, side});
}

void embedDiagonal(Call& call) {
  const Tensor x = call.in("Input");
  requireRank(call, x, 1, kMaxRank);
  const std::size_t rows = axisAttribute(call, "dim1", -2, x.rank() + 1);
  const std::size_t columns = axisAttribute(call, "dim2", -1, x.rank() + 1);
  if (rows == columns) call.refuse("dim2", "has the same axis as dim1 and dim2");
  const Dim side = x.dims.back() + distanceFromDiagonal(call);
  Dims dims = x.dims.first(x.rank() - 1);
  dims.insert(std::min(rows, columns), side);
  dims.insert(std::max(rows, columns), side);
  call.out(x.dataType, dims);
}

/// How many elements lie on or below the diagonal at `offset`.
Dim lowerTriangleCount(Dim rows, Dim columns, Dim offset) {
  // The cells with column - row <= offset, in a quarter plane cut off at both far edges.
  const auto triangular = [](Dim side) { return larger(side, 0) * (larger(side, 0) + 1) / 2; };
  const Dim side = rows + smaller(offset, columns);
  return triangular(side) - triangular(side - rows) - triangular(side - columns) +
         triangular(side - rows - columns);
}

void triangleIndices(Call& call) {
  const bool lower = call.name == "tril_indices";
  const Dim rows = call.integer(lower ? "rows" : "row", 0);
  const Dim columns = call.integer(lower ? "cols" : "col", 0);
  const Dim offset = call.integer("offset", 0);
  const Dim count = lower ? lowerTriangleCount(rows, columns, offset)
                          : rows * columns - lowerTriangleCount(rows, columns, offset - 1);
  call.out(call.dataType("dtype", DataType::Int64), {2, count});
}

void factorLowerUpper(Call& call) {
  const Tensor x = matricesIn(call, "X");
  call.out(Call::like(x));
  Dims dims = batchDims(x);
  const bool listsOne = dims.empty() && call.release.majorVersion() < 3;
  call.out("Infos", call.tensor(DataType::Int32, listsOne ? Dims{1} : dims));
  dims.add(smaller(x.dims[x.rank() - 2], x.dims.back()));
  call.out("Pivots", call.tensor(DataType::Int32, dims));
}

/// There are residuals only for more equations than unknowns, and not from the default driver.
void leastSquares(Call& call) {
  const Tensor x = matricesIn(call, "X");
  const Tensor y = matricesIn(call, "Y");
  const Dim rows =
      agree(call, y, y.dims[y.rank() - 2], x, x.dims[x.rank() - 2], "numbers of equations");
  const auto outBatch = [&](Key slot, DataType type, const Dims& each) {
    Dims dims = batchDims(x);
    dims.append(each);
    call.out(slot, call.tensor(type, dims));
  };
  outBatch("Solution", y.dataType, {x.dims.back(), y.dims.back()});
  outBatch("Rank", DataType::Int32, {});
  outBatch("SingularValues", y.dataType, {smaller(rows, x.dims.back())});
  if ((rows - x.dims.back()).below(1) || call.text("driver", "gels") == "gelsy")
    return call.out("Residuals", call.tensor(y.dataType, {0}));
  outBatch("Residuals", y.dataType, {y.dims.back()});
}

}  // namespace

Families algebraOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"inverse cholesky", sameSquareMatrices, Takes::Floats},
      {"triangular_solve cholesky_solve lu_solve", solveFactored, Takes::Floats},
      {"solve", solveSystem, Takes::Floats},
      {"matrix_rank matrix_rank_tol matrix_rank_atol_rtol", matrixRank, Takes::Floats},
      {"multi_dot", multiplyChain, Takes::Floats},
      {"kron", kroneckerProduct},
      {"complex", complexFromParts, Takes::Floats},
      {"fft_r2c fft_c2r", realTransform, Takes::Floats},
      {"diag_v2 pd_op.diag", makeOrTakeDiagonal},
      {"diag_embed", embedDiagonal},
      {"tril_indices triu_indices", triangleIndices},
      {"lu", factorLowerUpper, Takes::Floats},
      {"svdvals", singularValues, Takes::Floats},
      {"lstsq", leastSquares, Takes::Floats},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
