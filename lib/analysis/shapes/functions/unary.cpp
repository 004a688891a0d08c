// Ops whose result has the shape of their first operand.

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/shapes/functions/families.h"
#include "ops/traits.h"

namespace proglint::shapes {
namespace {

Tensor firstOperand(Call& call) { return call.in(call.has("X") ? Key("X") : Key("Input")); }

void sameAsOperand(Call& call) { call.out(Call::like(firstOperand(call))); }

/// Integers give float32.
void realFunction(Call& call) {
  Tensor result = Call::like(call.in("X"));
  if (result.dataType == DataType::Int32 || result.dataType == DataType::Int64) {
    result.dataType = DataType::Float32;
  }
  call.out(result);
}

void copyOperand(Call& call) {
  if (!call.has("X")) throw Abandoned{Cause::Fault};
  const Tensor x = call.read(call.op.firstInput(call.spelling({"X", "x"})));
  const bool wantsTensor = call.op.is(Trait::Fetch) && call.format.trustsDeclaredTypes &&
                           !call.op.writes.empty() &&
                           call.program[call.op.writes[0]].type.kind == VarKind::DenseTensor;
  if (wantsTensor && (x.kind == VarKind::TensorArray || x.kind == VarKind::Vector))
    call.typeConflict(x, "declares a tensor, but is given {}", call.show(x));
  call.out(x);
}

void predicate(Call& call) { call.out(DataType::Bool, call.in("X").dims); }

void logicalNot(Call& call) {
  const Tensor x = call.in("X");
  Dims values;
  for (const Dim value : x.values) {
    values.add(value.known() ? Dim(value.is(0) ? 1 : 0) : derived('!', value, 0));
  }
  call.out(call.holding(call.tensor(DataType::Bool, x.dims), values));
}

void realPart(Call& call) {
  Tensor result = Call::like(call.in("X"));
  result.dataType = realType(result.dataType);
  call.out(result);
}

void castTo(Call& call) {
  const Tensor x = call.in("X");
  const Tensor result =
      call.tensor(call.dataType({"out_dtype", "dtype"}, DataType::Unknown), x.dims);
  if (!x.reals.empty()) return call.out(call.holdingReals(result, x.reals));
  if (!isFloatingPoint(result.dataType) && result.dataType != DataType::Bool) {
    return call.out(call.holding(result, x.values));
  }
  if (!allKnown(x.values)) return call.out(call.holdingUnknown(result, x.values));
  SmallVector<double> reals;
  for (const Dim value : x.values) reals.add(static_cast<double>(value.value()));
  call.out(call.holdingReals(result, reals));
}

/// `x * factor + bias`, on the contents.
Tensor affine(Call& call, const Tensor& x, double factor, double bias) {
  SmallVector<double> reals;
  for (const double real : x.reals) reals.add(real * factor + bias);
  if (!reals.empty()) return call.holdingReals(x, reals);
  const auto whole = [](double real) { return std::abs(real) < 1e15 && real == std::ceil(real); };
  // Releases cut off a fraction before or after they add it, which is the same for such numbers.
  const auto isCount = [](Dim value) { return value.known() && !value.below(0); };
  if (factor >= 0 && bias > 0 && std::ranges::all_of(x.values, isCount)) bias = std::floor(bias);
  if (!whole(factor) || !whole(bias)) return Call::like(x);
  Dims values;
  for (const Dim value : x.values) {
    values.add(value * static_cast<std::int64_t>(factor) + static_cast<std::int64_t>(bias));
  }
  return call.holding(x, values);
}

void scaleBy(Call& call) {
  const Tensor x = call.in("X");
  const std::optional<double> factor = call.scalar({"scale", "ScaleTensor"}, 1);
  if (!factor || (x.values.empty() && x.reals.empty())) return call.out(Call::like(x));
  const double bias = call.real("bias", 0);
  call.out(affine(call, x, *factor, call.flag("bias_after_scale", true) ? bias : bias * *factor));
}

void increment(Call& call) {
  const Tensor x = call.in("X");
  requireCount(call, x, 1);
  call.out(affine(call, x, 1, call.real({"step", "value"}, 1)));
}

void rounding(Call& call) {
  const Tensor x = call.in("X");
  SmallVector<double> reals;
  for (const double real : x.reals)
    reals.add(call.name == "ceil" ? std::ceil(real) : std::floor(real));
  call.out(reals.empty() ? call.holdingUnknown(x, x.values) : call.holdingReals(x, reals));
}

void clipTo(Call& call) {
  const Tensor x = call.in("X");
  const auto least = call.scalar({"min", "Min"}, -HUGE_VAL);
  const auto most = call.scalar({"max", "Max"}, HUGE_VAL);
  if (least && most && *least > *most) {
    call.refuse("max", "has max {}, which is below its min {}", *most, *least);
  }
  call.out(Call::like(x));
}

void alongAxis(Call& call) {
  const Tensor x = call.in("X");
  axisAttribute(call, "axis", -1, atLeastOne(x.rank()));
  call.out(Call::like(x));
}

void cumulative(Call& call) {
  Tensor x = call.in("X");
  if (call.flag("flatten")) x = call.tensor(x.dataType, {product(x.dims)});
  call.axis("axis", call.number({"axis"}, -1), atLeastOne(x.rank()));
  call.out(Call::like(x));
}

void alongAxes(Call& call) {
  const Tensor x = call.in("X");
  for (const Dim axis : call.numbers({"axis"})) call.axis("axis", axis, atLeastOne(x.rank()));
  call.out(Call::like(x));
}

void triangle(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 2, kMaxRank);
  call.out(Call::like(x));
}

void dropOut(Call& call) {
  const Tensor x = call.in("X");
  call.out(Call::like(x));
  if (call.format.checksAttributes) {
    call.choice("dropout_implementation", {"downgrade_in_infer", "upscale_in_train"});
    if (!call.has("dropout_prob")) requireWithin(call, "dropout_prob", 0, 1);
  }
  if (call.has({"", "p"})) call.single("p");
  const bool hasMask = !call.flag("is_test");
  call.out("Mask", call.tensor(DataType::UInt8, hasMask ? Dims(x.dims) : Dims{0}));
}

void parametricRelu(Call& call) {
  const Tensor x = call.in("X");
  const Tensor alpha = call.in("Alpha");
  requireSameType(call, x, alpha);
  const std::string_view mode = call.choice("mode", {"all", "channel", "element"});
  if (mode == "all") requireCount(call, alpha, 1);
  if (mode == "channel") {
    requireRank(call, x, 2, kMaxRank);
    const bool last = call.choice("data_format", {"NCHW", "NHWC"}) == "NHWC";
    agree(call, x, last ? x.dims.back() : x.dims[1], alpha, product(alpha.dims), "channels");
  }
  call.out(Call::like(x));
}

void quantize(Call& call) {
  const Tensor x = call.in("X");
  call.out(Call::like(x));
  Dims scales{1};
  if (call.name.starts_with("fake_channel_wise_quantize")) {
    scales = {x.dims[axisAttribute(call, "quant_axis", 0, x.rank())]};
  } else if (call.name == "quantize_linear" && call.integer("quant_axis", 0) >= 0) {
    scales = call.in("Scale").dims;
  }
  for (const Key slot :
       {Key("OutScale", "out_scale"), Key("OutState", "out_state"), Key("OutAccum", "out_accum")}) {
    call.out(slot, call.tensor(x.dataType, scales));
  }
  if (const auto window = call.op.integer("window_size"))
    call.out("OutScales", call.tensor(x.dataType, {*window}));
}

/// The result has the type of the scale, whatever the operand is stored as.
void dequantize(Call& call) {
  Tensor result = Call::like(call.in("X"));
  if (!isFloatingPoint(result.dataType)) result.dataType = DataType::Float32;
  call.out(result);
}

}  // namespace

bool castsFrom(const Op& op, DataType type) {
  return op.name == "cast" && dataTypeNamed(op.text("dtype").value_or("")) != type;
}

Families unaryOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"relu relu6 leaky_relu elu celu selu gelu silu swish mish sigmoid logsigmoid hard_sigmoid "
       "hardsigmoid hard_swish hardswish hard_shrink hardshrink softshrink tanh_shrink brelu "
       "hardtanh "
       "softplus softsign soft_relu thresholded_relu stanh tanh sin cos tan asin acos atan sinh "
       "cosh "
       "asinh acosh atanh sqrt rsqrt reciprocal erf erfinv lgamma digamma logit i0 i1 bernoulli "
       "poisson "
       "sequence_softmax clip_by_norm add_position_encoding "
       "temporal_shift shuffle_channel channel_shuffle",
       sameAsOperand, Takes::Floats},
      {"square sign pow round trunc conj cumprod", sameAsOperand, Takes::Numbers},
      {"bitwise_not", sameAsOperand, Takes::BoolsAndIntegers},
      {"UnchangedInferMeta ClipByNormInferMeta AllReduceInferMeta fill_zeros_like fill_zeros_like2 "
       "fill_any fill_diagonal fill_diagonal_tensor sequence_reverse sequence_scatter lod_reset "
       "row_conv shard_index nan_to_num rint random uniform_inplace uniform_random_inplace minus "
       "polygon_box_transform similarity_focus fused_softmax_mask fused_softplus io_copy layout "
       "index_elementwise_put index_elementwise_put_with_tensor c_allreduce_max c_allreduce_min "
       "c_allreduce_prod c_allreduce_avg c_reduce_sum c_reduce_max c_reduce_min c_reduce_prod "
       "c_broadcast c_identity allreduce broadcast reduce barrier all_to_all alltoall "
       "partial_allgather",
       sameAsOperand},
      {"exp expm1 log log2 log10 log1p", realFunction, Takes::Numbers},
      {"assign assign_out share_data memcpy memcpy_d2h memcpy_h2d depend fetch fetch_v2 "
       "shadow_feed assign_array memcpy_d2h_multi_io",
       copyOperand},
      {"IsfiniteInferMeta", predicate},
      {"logical_not", logicalNot},
      {"abs real imag angle", realPart, Takes::Numbers},
      {"cast", castTo},
      {"scale", scaleBy},
      {"increment", increment, Takes::Numbers},
      {"floor ceil", rounding, Takes::Numbers},
      {"clip", clipTo, Takes::Numbers},
      {"softmax log_softmax gumbel_softmax", alongAxis, Takes::Floats},
      {"cumsum logcumsumexp", cumulative, Takes::Numbers},
      {"flip reverse roll", alongAxes},
      {"tril triu tril_triu", triangle},
      {"dropout", dropOut, Takes::Floats},
      {"prelu", parametricRelu, Takes::Floats},
      {"fake_quantize_abs_max fake_quantize_range_abs_max fake_quantize_moving_average_abs_max "
       "fake_quantize_dequantize_abs_max fake_quantize_dequantize_moving_average_abs_max "
       "fake_channel_wise_quantize_abs_max fake_channel_wise_quantize_dequantize_abs_max "
       "moving_average_abs_max_scale quantize_linear",
       quantize, Takes::Floats},
      {"dequantize_linear fake_dequantize_max_abs fake_channel_wise_dequantize_max_abs",
       dequantize},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
