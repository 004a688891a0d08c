// Normalisation layers.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"
#include "ops/conditional_inputs.h"

namespace proglint::shapes {
namespace {

DataType statisticsType(const Tensor& x) {
  const bool half = x.dataType == DataType::Float16 || x.dataType == DataType::BFloat16;
  return half ? DataType::Float32 : x.dataType;
}

/// Those of the `slots` that are filled hold one number a channel.
void requirePerChannel(Call& call, const Tensor& x, Dim channels,
                       std::initializer_list<Key> slots) {
  for (const Key slot : slots) {
    const auto operand = call.optional(slot);
    if (!operand) continue;
    agree(call, x, channels, *operand, product(operand->dims), "numbers of channels");
    if (statisticsType(x) == x.dataType) requireSameType(call, x, *operand);
  }
}

void requireVectors(Call& call, const Tensor& x, Dim channels) {
  requirePerChannel(call, x, channels, {"Scale", "Bias"});
  for (const Key slot : {"Scale", "Bias"}) {
    if (call.has(slot)) ranked(call, slot, 1);
  }
}

Dim channelsOf(Call& call, const Tensor& x, Key layout) {
  requireRank(call, x, 2, 5);
  return channelsLast(call, layout) ? x.dims.back() : x.dims[1];
}

void requireUpdatedInPlace(Call& call, const char* input, std::string_view output) {
  const VarId updated = call.op.firstOutput(output);
  if (!updated || updated == call.op.firstInput(input)) return;
  call.conflict(call.in(input), "updates {} in place, but reads {} and writes `{}`", input,
                call.show(call.in(input)), call.program[updated].name);
}

void batchNorm(Call& call) {
  const Tensor x = call.in("X");
  const Dim channels = channelsOf(call, x, {"data_layout", "data_format"});
  if (call.format.checksAttributes) requireWithin(call, "epsilon", 0, 0.001);
  requireVectors(call, x, channels);
  const bool ofBatch = usesBatchStatistics(call.op);
  for (const Key slot : {"Mean", "Variance"}) {
    // With fixed statistics, the kernel reads as many as it needs.
    const Dim spare = product(call.in(slot).dims) - channels;
    if (call.format.positionalOperands && !ofBatch) ranked(call, slot, 1);
    if (ofBatch || !spare.known() || spare.below(1)) requirePerChannel(call, x, channels, {slot});
  }
  const bool hasFullKernel = ofBatch || call.op.flag("use_global_stats");
  if (call.format.declaresVariables && hasFullKernel &&
      !(call.op.firstOutput("SavedMean") && call.op.firstOutput("SavedVariance"))) {
    call.refuse("is_test",
                "lacks SavedMean or SavedVariance, which only the kernel for is_test without "
                "use_global_stats can spare");
  }
  call.out(Call::like(x));
  const Tensor mean = Call::like(call.in("Mean"));
  requireUpdatedInPlace(call, "Mean", "MeanOut");
  requireUpdatedInPlace(call, "Variance", "VarianceOut");
  call.out({"MeanOut", "mean_out"}, mean);
  call.out({"VarianceOut", "variance_out"}, mean);
  // A ProgramDesc has a kernel for inference, which saves nothing.
  const bool saves =
      !call.format.declaresVariables || !call.flag("is_test") || call.flag("trainable_statistics");
  const Tensor saved = saves ? mean : call.tensor(mean.dataType, {0});
  call.out({"SavedMean", "saved_mean"}, saved);
  call.out({"SavedVariance", "saved_variance"}, saved);
  // Only cuDNN fills it, and with workspace.
  if (call.op.writes.size() > 5)
    call.out({"ReserveSpace", "reserve_space"},
             call.tensor(!call.format.declaresVariables ? DataType::UInt8 : x.dataType, {0}));
}

void outWithMoments(Call& call, const Tensor& x, const Dims& dims) {
  call.out(Call::like(x));
  const Tensor moment = call.tensor(statisticsType(x), dims);
  for (const Key slot : {Key("Mean"), Key("Variance"), Key("SavedMean", "saved_mean"),
                         Key("SavedVariance", "saved_variance")}) {
    call.out(slot, moment);
  }
}

void layerNorm(Call& call) {
  const Tensor x = call.in("X");
  const auto start = static_cast<std::size_t>(positive(call, "begin_norm_axis", 1));
  if (start >= x.rank()) {
    call.refuse("begin_norm_axis", "has begin_norm_axis {}, which is past the last axis of {}",
                start, call.show(x));
  }
  requireWithin(call, "epsilon", 0, 0.001);
  requireVectors(call, x, product(x.dims.subspan(start)));
  outWithMoments(call, x, x.dims.first(start));
}

void groupNorm(Call& call) {
  const Tensor x = call.in("X");
  const Dim channels = channelsOf(call, x, {"data_layout", "data_format"});
  const std::int64_t groups = positive(call, "groups", -1);
  if (channels.known() && channels.value() % groups != 0) {
    call.conflict(x, "cannot divide the {} channels of {} into {} groups", channels.value(),
                  call.show(x), groups);
  }
  requireVectors(call, x, channels);
  outWithMoments(call, x, {x.dims[0], groups});
}

void instanceNorm(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 2, 5);
  requirePerChannel(call, x, x.dims[1], {"Scale", "Bias"});
  outWithMoments(call, x, {x.dims[0] * x.dims[1]});
}

void affineChannel(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 2, kMaxRank);
  const bool first = call.text("data_layout", "AnyLayout") == "NCHW";
  requirePerChannel(call, x, first ? x.dims[1] : x.dims.back(), {"Scale", "Bias"});
  call.out(Call::like(x));
}

void dataNorm(Call& call) {
  const Tensor x = call.in("X");
  const Dim channels = channelsOf(call, x, "data_layout");
  if (call.format.checksAttributes) requireWithin(call, "epsilon", 0, 0.001);
  call.out(Call::like(x));
  for (const Key slot : {"Means", "Scales"}) call.out(slot, call.tensor(x.dataType, {channels}));
}

void unitNorm(Call& call) {
  const Tensor x = call.in("X");
  call.out(Call::like(x));
  const std::size_t axis = axisAttribute(call, "axis", 1, x.rank());
  call.out("Norm", call.tensor(x.dataType, spliced(x.dims, axis, {1})));
}

void rootMeanSquareNorm(Call& call) {
  const Tensor x = call.in("X");
  call.out(Call::like(x));
  const std::size_t reduced = std::min(call.numbers({"normalized_shape"}).size(), x.rank());
  call.out("invvar", call.tensor(statisticsType(x), x.dims.first(x.rank() - reduced)));
}

}  // namespace

Families normalizationOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"batch_norm sync_batch_norm", batchNorm, Takes::Floats},
      {"layer_norm", layerNorm, Takes::Floats},
      {"group_norm", groupNorm, Takes::Floats},
      {"instance_norm", instanceNorm, Takes::Floats},
      {"affine_channel", affineChannel, Takes::Floats},
      {"data_norm", dataNorm, Takes::Floats},
      {"norm", unitNorm, Takes::Floats},
      {"rms_norm", rootMeanSquareNorm, Takes::Floats},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
