// Products of matrices.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

Tensor matrixProduct(Call& call, const Tensor& x, const Tensor& y) {
  requireRank(call, x, 1, kMaxRank);
  requireRank(call, y, 1, kMaxRank);
  const bool old = isOneOf(call.op.type, {"matmul", "matmul_grad"});
  const bool plain = call.name == "bmm";
  const bool flipX = !plain && call.flag({old ? "transpose_X" : "trans_x", "transpose_x"});
  const bool flipY = !plain && call.flag({old ? "transpose_Y" : "trans_y", "transpose_y"});
  const auto fromEnd = [](const Tensor& operand, std::size_t place) {
    return operand.dims[operand.rank() - std::min(place, operand.rank())];
  };
  const Dim innerX = fromEnd(x, flipX ? 2 : 1);
  const Dim innerY = fromEnd(y, flipY ? 1 : 2);
  if (differ(innerX, innerY)) {
    call.conflict(y, "cannot multiply {}{} by {}{}: the inner sizes are {} and {}", call.show(x),
                  flipX ? ", transposed," : "", call.show(y), flipY ? ", transposed" : "",
                  innerX.value(), innerY.value());
  }
  agree(call, x, innerX, y, innerY, "inner sizes");
  const DataType widest = std::max(x.dataType, y.dataType);
  const DataType type = widest < DataType::Complex64 ? sharedType(call, x, y) : widest;
  const auto batchOf = [](const Tensor& operand) {
    return operand.dims.first(operand.rank() - std::min<std::size_t>(2, operand.rank()));
  };
  Dims dims = broadcast(call, x, batchOf(x), y, batchOf(y));
  if (x.rank() > 1) dims.add(fromEnd(x, flipX ? 1 : 2));
  if (y.rank() > 1) dims.add(fromEnd(y, flipY ? 2 : 1));
  if (old && dims.empty()) dims.add(1);
  return call.tensor(type, dims);
}

void multiplyMatrices(Call& call) {
  const Tensor x = call.in("X");
  call.out(matrixProduct(call, x, call.in("Y")));
}

/// oneDNN's passes fold a `reshape2` and a `transpose2` into each side of a product.
void multiplyWithViews(Call& call) {
  const auto viewed = [&](const char* slot, const char* shape, const char* order) {
    return reordered(call, fusedReshape(call, call.in(slot), shape), order);
  };
  const Tensor x = viewed("X", "fused_reshape_X", "fused_transpose_X");
  Tensor result = matrixProduct(call, x, viewed("Y", "fused_reshape_Y", "fused_transpose_Y"));
  if (call.flag("force_fp32_output")) result.dataType = DataType::Float32;
  call.out(fusedReshape(call, reordered(call, result, "fused_transpose_Out"), "fused_reshape_Out"));
}

/// Where an operand is folded into a matrix.
std::size_t foldPoint(Call& call, const Tensor& operand, Key key) {
  const auto point = static_cast<std::size_t>(positive(call, key, 1));
  if (point >= operand.rank()) {
    call.conflict(operand, "has {} {}, so {} has too few dimensions", key.desc, point,
                  call.show(operand));
  }
  return point;
}

void multiplyFolded(Call& call) {
  const bool layer = call.name == "fc";
  const Tensor x = call.in(layer ? "Input" : "X");
  const Tensor y = call.in(layer ? "W" : "Y");
  if (layer && call.flag("padding_weights")) throw Abandoned{};
  const std::size_t rows = foldPoint(call, x, layer ? "in_num_col_dims" : "x_num_col_dims");
  const std::size_t inner = foldPoint(call, y, {"y_num_col_dims", layer ? "" : "y_num_col_dims"});
  agree(call, y, product(y.dims.first(inner)), x, product(x.dims.subspan(rows)), "inner sizes");
  requireSameType(call, x, y);
  Dims dims = x.dims.first(rows);
  dims.append(y.dims.subspan(inner));
  call.out(x.dataType, dims);
}

void linearLayer(Call& call) {
  const Tensor x = call.in("Input");
  const Tensor weight = ranked(call, "Weight", 2);
  requireRank(call, x, 1, kMaxRank);
  requireSameType(call, x, weight);
  const bool flipped = call.flag("transpose_weight");
  agree(call, weight, weight.dims[flipped ? 1 : 0], x, x.dims.back(), "inner sizes");
  call.out(x.dataType, spliced(x.dims, x.rank() - 1, {weight.dims[flipped ? 0 : 1]}));
}

void multiplyAndAdd(Call& call) {
  const std::size_t rank = call.name == "addmm" ? 2 : 3;
  const Tensor x = ranked(call, "X", rank);
  const Tensor y = ranked(call, "Y", rank);
  requireSameType(call, x, y);
  agree(call, y, y.dims[rank - 2], x, x.dims.back(), "inner sizes");
  call.out(x.dataType, spliced(x.dims, rank - 1, {y.dims.back()}));
}

void dotProduct(Call& call) {
  const Tensor x = call.in("X");
  const Tensor y = call.in("Y");
  requireRank(call, x, 1, 2);
  requireSameType(call, x, y);
  call.out(x.dataType, requireSameShape(call, x, y).view().first(x.rank() - 1));
}

void matrixTimesVector(Call& call) {
  const Tensor x = ranked(call, "X", 2);
  const Tensor vector = ranked(call, "Vec", 1);
  agree(call, vector, vector.dims[0], x, x.dims[1], "inner sizes");
  call.out(x.dataType, {x.dims[0]});
}

/// The size of each letter of an einsum equation, and the dims that `...` stands for.
struct EinsumLabels {
  std::array<std::optional<Dim>, 26> sizes;
  Dims ellipsis;

  std::optional<Dim>& operator[](char letter) {
    if (letter < 'a' || letter > 'z') throw Abandoned{};
    return sizes[letter - 'a'];
  }

  void learn(Call& call, std::string_view term, const Tensor& operand) {
    const bool open = hasSubstring(term, "...");
    const std::size_t letters = term.size() - (open ? 3 : 0);
    requireRank(call, operand, letters, open ? kMaxRank : letters);
    const std::size_t dotsAt = term.find("...");
    for (std::size_t at = 0, axis = 0; at < term.size(); ++at) {
      if (at == dotsAt) {
        const DimSpan dims = operand.dims.subspan(axis, operand.rank() - letters);
        ellipsis = broadcast(call, operand, ellipsis, operand, dims);
        axis += dims.size();
        at += 2;
        continue;
      }
      std::optional<Dim>& size = (*this)[term[at]];
      const Dim dim = operand.dims[axis++];
      if (size && differ(*size, dim) && !size->is(1) && !dim.is(1)) {
        call.conflict(operand, "has label {} of size {}, and {} makes it {}", term[at],
                      size->value(), call.show(operand), dim.value());
      }
      if (!size || size->is(1) || (dim.known() && !dim.is(1))) size = dim;
    }
  }
};

void einsum(Call& call) {
  const auto operands = call.list({"Operands", "x"});
  const std::string_view equation = call.text("equation", "");
  const std::size_t arrow = equation.find("->");
  const auto terms = split(equation.substr(0, arrow), ',');
  if (arrow == std::string_view::npos || terms.size() != operands.size()) throw Abandoned{};
  EinsumLabels labels;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    requireSameType(call, operands[0], operands[i]);
    labels.learn(call, terms[i], operands[i]);
  }
  Dims dims;
  for (std::size_t at = arrow + 2; at < equation.size() && dims.size() <= kMaxRank; ++at) {
    if (equation.substr(at).starts_with("...")) {
      dims.append(labels.ellipsis);
      at += 2;
    } else {
      if (!labels[equation[at]]) throw Abandoned{};
      dims.add(*labels[equation[at]]);
    }
  }
  const DataType type = operands[0].dataType;
  call.out(type, dims);
  // The operands, and copies of them in another order, are kept for the gradient op.
  SmallVector<Tensor> kept;
  for (const Tensor& operand : operands) kept.add(call.tensor(type, operand.dims));
  call.assume();
  call.outList("XShape", SmallVector<Tensor>::repeated(kept.size(), call.tensor(type, {0})));
  call.outList("InnerCache", kept);
}

void attention(Call& call) {
  const Tensor query = ranked(call, "q", 4);
  call.out(query.dataType, spliced(query.dims, 3, {ranked(call, "v", 4).dims[3]}));
}

}  // namespace

Families matrixOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"fused_matmul", multiplyWithViews},
      {"matmul matmul_v2 bmm MatmulInferMeta", multiplyMatrices, Takes::Numbers},
      {"mul matmul_with_flatten fc", multiplyFolded, Takes::Floats},
      {"linear_v2", linearLayer, Takes::Floats},
      {"addmm baddbmm", multiplyAndAdd, Takes::Floats},
      {"dot", dotProduct, Takes::Numbers},
      {"mv", matrixTimesVector, Takes::Floats},
      {"einsum", einsum, Takes::Numbers},
      {"flash_attn", attention, Takes::Floats},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
