#include <algorithm>
#include <array>

#include "edit/adapters/to_desc/adapters.h"
#include "edit/attribute_values.h"
#include "support/contains.h"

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
  // Paddle Lite fails on this output, which only training needs.
  if (op.op.flag("is_test") && !op.op.flag("trainable_statistics"))
    op.setOutput("ReserveSpace", {});
  op.setResult(mean, 1);
  op.setResult(variance, 2);
  const bool learns = !op.op.flag("use_global_stats") &&
                      (!op.op.flag("is_test") || op.op.flag("trainable_statistics"));
  if (!learns) {
    op.setType("batch_norm");
  }
  for (const Ref stored : {mean, variance}) {
    if (!learns) break;
    DraftVariable& var = op.draft[stored];
    if (!op.op.name.ends_with('_') || !(var.persistable || var.fed)) {
      throw NoEquivalent{"updates statistics that are neither parameters nor inputs"};
    }
    var.overwritten = true;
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
  const Ref state = op.draft.temporary("rnn", bytes);
  op.setOutput("DropoutState", {state});
  if (!op.op.flag("is_test")) op.setResult(state, 1);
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
  Refs sizes = op.takeAll("size_tensor");
  const bool hasBoth =
      scale != nullptr && !scale->holdsNothing() && (op.peek("out_size") || !sizes.empty());
  if (hasBoth && !op.op.name.starts_with("nearest"))
    throw NoEquivalent{"has both a scale and a size, and the releases follow different ones"};
  if (!sizes.empty()) {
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
    throw NoEquivalent{"takes the nearest pixel, and Paddle 2 and 3 break ties differently"};
  }
  op.translate();
}

/// Paddle 2 counts the boxes of each image in 32 bits.
void withBoxCounts(OpConversion& op) {
  for (const std::string_view name : {"rois_num", "boxes_num"}) {
    if (const Ref counts = op.peek(name)) op.replace(name, op.draft.cast(counts, DataType::Int32));
  }
  op.translate();
}

void unpool(OpConversion& op) {
  op.replace("indices", op.draft.cast(op.take("indices"), DataType::Int32));
  op.translate();
}

void sigmoidLoss(OpConversion& op) {
  if (op.peek("pos_weight"))
    throw NoEquivalent{"has a `pos_weight`, which Paddle 2 applies to another term of the loss"};
  op.translate();
}

void fold(OpConversion& op) {
  if (contains(op.op.integers("output_sizes"), 1)) throw NoEquivalent{"has an output size of 1"};
  op.translate();
}

/// Paddle 2 derives the range from the number of bits, and needs the statistics only to train.
void quantize(OpConversion& op) {
  const std::int64_t bits = op.op.integer("bit_length").value_or(8);
  const std::int64_t most = bits >= 2 && bits <= 16 ? (std::int64_t{1} << (bits - 1)) - 1 : 0;
  if (op.op.integer("qmax").value_or(most) != most ||
      op.op.integer("qmin").value_or(-most - 1) != -most - 1)
    throw NoEquivalent{"has another range than its `bit_length` gives"};
  if (!op.op.flag("is_test")) throw NoEquivalent{"is in training mode"};
  op.takeAttribute("qmin");
  op.takeAttribute("qmax");
  op.takeAll("in_accum");
  op.takeAll("in_state");
  for (const std::string_view slot : {"OutState", "OutAccum", "OutScale"}) op.setOutput(slot, {});
  op.translate();
}

constexpr auto kLayerRows = std::to_array<Row>({
    {"batch_norm", batchNorm},
    {"bicubic_interp", interpolate},
    {"bilinear_interp", interpolate},
    {"deformable_conv", deformableConv},
    {"distribute_fpn_proposals", withBoxCounts},
    {"fold", fold},
    {"grid_sample", gridSample},
    {"linear_interp", interpolate},
    {"linear_v2", linear},
    {"multiclass_nms3", withBoxCounts},
    {"nearest_interp", interpolate},
    {"psroi_pool", withBoxCounts},
    {"quantize_linear", quantize},
    {"rnn", rnn},
    {"roi_align", withBoxCounts},
    {"roi_pool", withBoxCounts},
    {"sigmoid_cross_entropy_with_logits", sigmoidLoss},
    {"sync_batch_norm", batchNorm},
    {"trilinear_interp", interpolate},
    {"unpool", unpool},
    {"unpool3d", unpool},
});

}  // namespace

std::span<const Row> layerAdapters() { return kLayerRows; }

}  // namespace proglint::to_desc
