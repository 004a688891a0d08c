// Losses and metrics.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

/// A hard label has one class index where `scores` has `axis`, or lacks that axis.
Dims checkLabel(Call& call, const Tensor& scores, std::size_t axis) {
  const Tensor label = call.in("Label");
  const Dims loss = spliced(scores.dims, axis, {1});
  if (call.op.flag("soft_label")) {
    requireSameType(call, scores, label);
    requireSameShape(call, label, scores);
    return loss;
  }
  requireIndices(call, label);
  requireRank(call, label, scores.rank() - 1, kMaxRank);
  // Paddle does not look at further axes.
  for (std::size_t i = 0; i < std::min(label.rank(), scores.rank()); ++i) {
    if (i == axis && differ(label.dims[i], 1) && label.rank() >= scores.rank()) {
      call.conflict(label, "needs one label along axis {}, but is given {}", i, call.show(label));
    }
    if (i != axis)
      agree(call, label, label.dims[i], scores, scores.dims[i], "sizes of another axis");
  }
  return loss;
}

void softmaxLoss(Call& call) {
  const Tensor logits = call.in({"Logits", "input"});
  const Dims loss = checkLabel(call, logits, axisAttribute(call, "axis", -1, logits.rank()));
  call.out("Softmax", Call::like(logits));
  call.out("Loss", call.tensor(logits.dataType, loss));
}

void crossEntropy(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 1, kMaxRank);
  const Tensor matched = call.tensor(x.dataType, checkLabel(call, x, x.rank() - 1));
  // The loss lacks the last axis if the label does.
  call.out(x.dataType, matched.dims.first(std::min(call.in("Label").rank(), x.rank())));
  call.out("MatchX", matched);
  Dims remembered = x.dims;
  remembered.add(0);
  call.out("XShape", call.tensor(x.dataType, remembered));
}

/// One loss for each element.
void pointwiseLoss(Call& call) {
  const bool logarithmic = call.name == "log_loss";
  const Tensor x = call.in(call.has("X") ? Key("X") : Key("Predicted", "input"));
  const Tensor label =
      call.in(call.has("Label") ? Key("Label") : Key(logarithmic ? "Labels" : "Y"));
  requireSameType(call, x, label);
  const Tensor loss = call.tensor(x.dataType, requireSameShape(call, label, x));
  call.out(loss);
  for (const Key slot : {"Loss", "Residual"}) call.out(slot, loss);
}

void divergence(Call& call) {
  const Tensor x = call.in("X");
  const bool whole = call.text("reduction", "mean") == "none";
  call.out({"Loss", "out"}, call.tensor(x.dataType, whole ? Dims(x.dims) : Dims()));
}

void likelihoodLoss(Call& call) {
  const Tensor x = call.in({"X", "input"});
  const bool whole = call.text("reduction", "mean") == "none";
  call.out(x.dataType, whole ? spliced(x.dims, 1, {}) : Dims());
  call.out({"Total_weight", "total_weight"}, call.tensor(x.dataType, {}));
}

void accuracy(Call& call) {
  call.out("Accuracy", call.tensor(DataType::Float32, {}));
  for (const Key slot : {"Correct", "Total"}) call.out(slot, call.tensor(DataType::Int32, {}));
}

void areaUnderCurve(Call& call) {
  call.out("AUC", call.tensor(DataType::Float64, {}));
  call.out({"StatPosOut", "stat_pos_out"}, Call::like(call.in({"StatPos", "stat_pos"})));
  call.out({"StatNegOut", "stat_neg_out"}, Call::like(call.in({"StatNeg", "stat_neg"})));
}

}  // namespace

Families lossOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"softmax_with_cross_entropy cross_entropy_with_softmax", softmaxLoss, Takes::Floats},
      {"cross_entropy cross_entropy2", crossEntropy, Takes::Floats},
      {"sigmoid_cross_entropy_with_logits bce_loss log_loss huber_loss", pointwiseLoss,
       Takes::Floats},
      {"kldiv_loss", divergence, Takes::Floats},
      {"nll_loss", likelihoodLoss, Takes::Floats},
      {"accuracy", accuracy},
      {"auc", areaUnderCurve},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
