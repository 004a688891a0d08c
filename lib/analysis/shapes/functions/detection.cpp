// Anchors, boxes and regions of interest.

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

std::span<const double> realsOf(const Call& call, std::string_view key) {
  const Attribute* attribute = call.op.attribute(key);
  return attribute == nullptr ? std::span<const double>() : attribute->reals();
}

/// 1, and each other ratio once, with its inverse if `flip` is set.
std::int64_t distinctRatios(Call& call) {
  const auto given = realsOf(call, "aspect_ratios");
  if (given.size() > 256) throw Abandoned{};
  SmallVector<double> ratios{1};
  for (const double ratio : given) {
    if (std::ranges::any_of(ratios, [&](double seen) { return std::abs(seen - ratio) < 1e-6; }))
      continue;
    ratios.add(ratio);
    if (call.flag("flip", true)) ratios.add(1 / ratio);
  }
  return std::ssize(ratios);
}

void priorBoxes(Call& call) {
  const Tensor input = ranked(call, "Input", 4);
  const auto count = [&](std::string_view key) { return Dim(std::ssize(realsOf(call, key))); };
  Dim perCell = 0;
  if (call.name == "prior_box") {
    perCell = count("min_sizes") * distinctRatios(call) + count("max_sizes");
  } else if (call.name == "anchor_generator") {
    perCell = count("anchor_sizes") * count("aspect_ratios");
  } else {
    for (const Dim density : call.numbers({"densities"})) {
      perCell = perCell + count("fixed_ratios") * density * density;
    }
  }
  Dims dims{input.dims[2], input.dims[3], perCell, 4};
  if (call.op.flag("flatten_to_2d")) dims = {product(dims.view().first(3)), 4};
  for (const Key slot : {Key("Boxes", "out"), Key("Anchors"), Key("Variances", "var")}) {
    call.out(slot, call.tensor(input.dataType, dims));
  }
}

void codeBoxes(Call& call) {
  const Tensor prior = ranked(call, {"PriorBox", "prior_box"}, 2);
  const bool encodes = call.choice("code_type", {"encode_center_size", "decode_center_size"}) ==
                       "encode_center_size";
  const Tensor target = ranked(call, {"TargetBox", "target_box"}, encodes ? 2 : 3);
  if (!encodes) {
    agree(call, target, target.dims[call.integer("axis", 0) == 0 ? 1 : 0], prior, prior.dims[0],
          "numbers of boxes");
  }
  const Dims dims = encodes ? Dims{target.dims[0], prior.dims[0], 4} : Dims(target.dims);
  call.out({"OutputBox", "output_box"}, call.tensor(target.dataType, dims));
}

void yoloBoxes(Call& call) {
  const Tensor x = ranked(call, "X", 4);
  const Dim anchors = std::ssize(call.numbers({"anchors"})) / 2;
  const Dim classes = positive(call, "class_num", 1);
  const Dim channels = anchors * (classes + (call.flag("iou_aware") ? 6 : 5));
  if (differ(x.dims[1], channels)) {
    call.conflict(x, "needs {} channels for its anchors and classes, and is given {}",
                  channels.value(), call.show(x));
  }
  const Dim boxes = x.dims[2] * x.dims[3] * anchors;
  call.out("Boxes", call.tensor(x.dataType, {x.dims[0], boxes, 4}));
  call.out("Scores", call.tensor(x.dataType, {x.dims[0], boxes, classes}));
}

/// `count`, cut to an attribute that does so if it is at least `least`.
Dim cutTo(const Call& call, Dim count, Key key, std::int64_t least) {
  const std::int64_t limit = call.op.integer(call.spelling(key)).value_or(-1);
  if (limit < least) return count;
  return count.most() ? smaller(count, limit) : limit;
}

void suppressPerClass(Call& call) {
  const Tensor boxes = ranked(call, "BBoxes", 3);
  const Tensor scores = call.in("Scores");
  requireRank(call, scores, 2, 3);
  if (scores.rank() == 3)
    agree(call, boxes, boxes.dims[1], scores, scores.dims[2], "numbers of boxes");
  // Scores of rank 2 have a row for each box of any image.
  const bool batched = scores.rank() == 3;
  constexpr Key kCounts("RoisNum", "rois_num");
  Dim images = batched ? scores.dims[0] : call.dataDependent(scores.dims[0]);
  if (!batched && call.has(kCounts)) images = product(call.in(kCounts).dims);
  const Dim perClass = cutTo(call, scores.dims[batched ? 2 : 0], "nms_top_k", 0);
  const Dim perImage = cutTo(call, perClass * scores.dims[1], "keep_top_k", 0);
  const Dim most = batched ? images * perImage : smaller(images * perImage, product(scores.dims));
  // With no box at all, the first version gives one row.
  const Dim kept = call.dataDependent(larger(most, 1));
  call.out(boxes.dataType, {kept, boxes.dims[2] + 2});
  call.out("Index", call.tensor(DataType::Int32, {kept, 1}));
  for (const Key slot : {Key("NmsRoisNum", "nms_rois_num"), Key("RoisNum")})
    call.out(slot, call.countingTo(call.tensor(DataType::Int32, {images}), perImage));
}

Tensor boxesIn(Call& call, Key slot) {
  const Tensor boxes = ranked(call, slot, 2);
  if (differ(boxes.dims[1], 4))
    call.conflict(boxes, "needs 4 coordinates for each box, but is given {}", call.show(boxes));
  return boxes;
}

void suppress(Call& call) {
  const Dim kept = call.dataDependent(boxesIn(call, {"Boxes", "x"}).dims[0]);
  call.out({"KeepBoxesIdxs", "out"}, call.tensor(DataType::Int64, {kept}));
}

void poolRegions(Call& call) {
  const Tensor x = ranked(call, "X", 4);
  const Tensor regions = boxesIn(call, {"ROIs", "boxes"});
  const Dims dims{regions.dims[0], x.dims[1], positive(call, "pooled_height", 1),
                  positive(call, "pooled_width", 1)};
  call.out(x.dataType, dims);
  call.out({"Argmax", "arg_max"}, call.tensor(DataType::Int64, dims));
}

void proposeRegions(Call& call) {
  const Tensor scores = ranked(call, "Scores", 4);
  Dim perImage = cutTo(call, product(scores.dims.subspan(1)), {"pre_nms_topN", "pre_nms_top_n"}, 1);
  if (call.op.real("nms_thresh").value_or(0) > 0)
    perImage = cutTo(call, perImage, {"post_nms_topN", "post_nms_top_n"}, 1);
  const Dim count = call.dataDependent(scores.dims[0] * perImage);
  call.out({"RpnRois", "rpn_rois"}, call.tensor(scores.dataType, {count, 4}));
  call.out({"RpnRoiProbs", "rpn_roi_probs"}, call.tensor(scores.dataType, {count, 1}));
  call.out({"RpnRoisNum", "rpn_rois_num"},
           call.countingTo(call.tensor(DataType::Int32, {scores.dims[0]}), perImage));
}

void distributeRegions(Call& call) {
  constexpr Key kLevels("MultiFpnRois", "multi_fpn_rois");
  const Tensor regions = ranked(call, {"FpnRois", "fpn_rois"}, 2);
  SmallVector<Tensor> levels;
  while (levels.size() < call.outCount(kLevels))
    levels.add(call.tensor(regions.dataType, {call.dataDependent(regions.dims[0]), 4}));
  call.outList(kLevels, levels);
  call.out({"RestoreIndex", "restore_index"}, call.tensor(DataType::Int32, {regions.dims[0], 1}));
  if (const auto counts = call.optional({"RoisNum", "rois_num"})) {
    call.outList({"MultiLevelRoIsNum", "multi_level_rois_num"},
                 SmallVector<Tensor>::repeated(levels.size(), Call::like(*counts)));
  }
}

void clipBoxes(Call& call) { call.out(Call::like(call.in("Input"))); }

}  // namespace

Families detectionOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"prior_box density_prior_box anchor_generator", priorBoxes, Takes::Floats},
      {"box_coder", codeBoxes, Takes::Floats},
      {"yolo_box", yoloBoxes, Takes::Floats},
      {"multiclass_nms multiclass_nms2 multiclass_nms3 matrix_nms", suppressPerClass,
       Takes::Floats},
      {"nms", suppress},
      {"roi_align roi_pool", poolRegions},
      {"generate_proposals generate_proposals_v2", proposeRegions, Takes::Floats},
      {"distribute_fpn_proposals", distributeRegions, Takes::Floats},
      {"box_clip", clipBoxes, Takes::Floats},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
