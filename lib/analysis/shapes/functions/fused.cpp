// Ops that Paddle's passes make out of several.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

/// One operand is broadcast to the other. A binary functor that comes first is applied last.
void binaryWithActivation(Call& call) {
  const Tensor x = call.in("X");
  const Tensor y = call.in("Y");
  if (x.rank() == y.rank() && !(allKnown(x.dims) && allKnown(y.dims))) throw Abandoned{};
  const bool yIsLarger = x.rank() == y.rank() ? product(x.dims).value() < product(y.dims).value()
                                              : x.rank() < y.rank();
  const Tensor result = Call::like(yIsLarger ? y : x);
  call.out(result);
  const auto functors = call.op.texts("functor_list");
  const bool activatesY = !functors.empty() && functors[0].starts_with("elementwise");
  const Tensor between = activatesY ? Call::like(y) : result;
  call.out("IntermediateOut",
           call.flag("save_intermediate_out") ? between : call.tensor(x.dataType, {0}));
}

void repeatedLayers(Call& call) {
  Tensor x = ranked(call, "X", 2);
  SmallVector<Tensor> layers;
  for (const Tensor& weight : call.list("W")) {
    requireRank(call, weight, 2);
    agree(call, weight, weight.dims[0], x, x.dims[1], "inner sizes");
    x = call.tensor(x.dataType, {x.dims[0], weight.dims[1]});
    layers.add(x);
  }
  call.out("Out", x);
  call.outList("ReluOut", layers.view().first(layers.size() - 1));
}

void transposeWithViews(Call& call) {
  Tensor x = call.in("X");
  const Dims squeezed = call.constants({"fused_squeeze2_axes"});
  Dims kept;
  for (std::size_t i = 0; i < x.rank(); ++i) {
    const auto isThis = [&](Dim axis) { return call.axis("axis", axis, x.rank()) == i; };
    if (std::ranges::none_of(squeezed, isThis)) kept.add(x.dims[i]);
  }
  x = fusedReshape(call, reordered(call, call.tensor(x.dataType, kept), "axis"),
                   "fused_reshape2_shape");
  Dims dims = x.dims;
  for (const Dim axis : call.constants({"fused_unsqueeze2_axes"}))
    dims.insert(call.axis("fused_unsqueeze2_axes", axis, dims.size() + 1), 1);
  const std::string_view wanted = call.text("output_data_type", "");
  const DataType named = dataTypeNamed(wanted == "fp32" ? "float32" : wanted);
  call.out(named != DataType::Unknown ? named : x.dataType, dims);
}

/// Each layer has a weight for either direction, and the result joins those of the last.
void stackedGru(Call& call) {
  const Tensor x = ranked(call, "X", 2);
  const Tensor last = call.list("WeightH").back();
  requireRank(call, last, 2);
  call.out(call.flag("force_fp32_output") ? DataType::Float32 : x.dataType,
           {x.dims[0], last.dims[0] * 2});
}

void normWithResidual(Call& call) {
  const Tensor x = call.in("X");
  const std::size_t start = axisAttribute(call, "begin_norm_axis", 1, x.rank());
  call.out(call.real("quant_scale", 0) > 0 ? DataType::Int8 : x.dataType, x.dims);
  call.out("residual_out", Call::like(x));
  for (const Key slot : {"mean", "variance"})
    call.out(slot, call.tensor(DataType::Float32, {product(x.dims.first(start))}));
  call.out("inv_var", call.tensor(DataType::Float32, x.dims.first(start)));
}

}  // namespace

Families fusedOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"FusedElemwiseActivationInferMeta", binaryWithActivation},
      {"fused_transpose", transposeWithViews},
      {"multi_gru", stackedGru},
      {"fusion_repeated_fc_relu", repeatedLayers, Takes::Floats},
      {"fused_bias_residual_layernorm fused_rms_norm_quant", normWithResidual},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
