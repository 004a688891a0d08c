#include <algorithm>
#include <array>

#include "edit/adapters/to_desc/adapters.h"
#include "edit/attribute_values.h"

namespace proglint::to_desc {
namespace {

/// A ProgramDesc's op updates the statistics under their own names.
void batchNorm(OpConversion& op) {
  const Ref mean = op.take("mean");
  const Ref variance = op.take("variance");
  op.replace("mean", mean);
  op.replace("variance", variance);
  op.setOutput("MeanOut", {mean});
  op.setOutput("VarianceOut", {variance});
  op.setResult(mean, 1);
  op.setResult(variance, 2);
  const bool learns = !op.op.flag("use_global_stats") &&
                      (!op.op.flag("is_test") || op.op.flag("trainable_statistics"));
  if (!learns) {
    op.setType("batch_norm");
  } else if (!op.op.name.ends_with('_') || !op.draft[mean].persistable ||
             !op.draft[variance].persistable) {
    throw NoEquivalent{"updates statistics that are no parameters"};
  }
  // Paddle Lite and the converters need both.
  for (const auto& [name, value] : {std::pair("scale", 1), std::pair("bias", 0)}) {
    if (op.peek(name) || !elementCount(op.typeOf(mean).dims)) continue;
    op.replace(name, fill(op.draft, op.typeOf(mean), {.value = value}));
  }
  op.translate();
}

/// The state of its dropout is an output alone in a ProgramDesc.
void rnn(OpConversion& op) {
  op.takeAll("dropout_state_in");
  const Type bytes = op.draft.tensor(DataType::UInt8, {});
  op.setOutput("DropoutState", {op.draft.temporary("rnn", bytes)});
  op.setOutput("Reserve", {op.draft.temporary("rnn", bytes)});
  op.translate();
}

/// A size is the scale times the input's, rounded down, so a rounded scale can give another.
void interpolate(OpConversion& op) {
  const Attribute* scale = op.op.attribute("scale");
  if (scale != nullptr && !fitsFloat(scale->value)) {
    throw NoEquivalent{"has a scale that a ProgramDesc would round, which can change a size"};
  }
  narrowSizes(op, "out_size");
  if (Refs sizes = op.takeAll("size_tensor"); !sizes.empty()) {
    for (Ref& size : sizes) size = op.draft.cast(size, DataType::Int32);
    op.setInput("SizeTensor", sizes);
  }
  op.translate();
}

void linear(OpConversion& op) {
  const Attribute* transposed = op.takeAttribute("transpose_weight");
  const Ref product = op.draft.emit(
      "matmul_v2", {{"X", {op.take("input")}}, {"Y", {op.take("weight")}}},
      {{"trans_y", transposed != nullptr && transposed->integer() != 0}}, op.resultType());
  op.setResult(op.draft.emit("elementwise_add", {{"X", {product}}, {"Y", {op.take("bias")}}}, {},
                             op.resultType()));
}

void deformableConv(OpConversion& op) {
  if (!op.peek("mask")) op.setType("deformable_conv_v1");
  op.translate();
}

void gridSample(OpConversion& op) {
  if (op.op.text("mode") != "bilinear") {
    throw NoEquivalent{"takes the nearest pixel, and the releases differ between two"};
  }
  op.translate();
}

/// `qmin` and `qmax` follow from `bit_length` in Paddle 2.
void quantize(OpConversion& op) {
  if (op.op.integer("bit_length") != 8 && op.op.attribute("qmax") != nullptr) {
    throw NoEquivalent{"has another width than 8 bits"};
  }
  op.translate();
}

constexpr auto kRows = std::to_array<Row>({
    {"batch_norm", batchNorm},
    {"bicubic_interp", interpolate},
    {"bilinear_interp", interpolate},
    {"deformable_conv", deformableConv},
    {"dequantize_linear", quantize},
    {"grid_sample", gridSample},
    {"linear_interp", interpolate},
    {"linear_v2", linear},
    {"nearest_interp", interpolate},
    {"quantize_linear", quantize},
    {"rnn", rnn},
    {"sync_batch_norm", batchNorm},
    {"trilinear_interp", interpolate},
});

}  // namespace

std::span<const Row> layerAdapters() { return kRows; }

}  // namespace proglint::to_desc
