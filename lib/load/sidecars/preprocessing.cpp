#include "load/sidecars/preprocessing.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/contains.h"

namespace proglint {
namespace {

using NodeKind = DocumentNode::Kind;
using Outcome = std::optional<Preprocessing>;

/// Far above any picture, and low enough that no product of sizes overflows.
constexpr std::int64_t kLargestSide = 1 << 20;

enum class Order : std::uint8_t { HeightFirst, WidthFirst };

/// The numbers of a value, which is one or a list. None unless all are sizes.
std::vector<std::int64_t> sizesIn(Sidecar& sidecar, const DocumentNode& value) {
  std::vector<std::int64_t> sizes;
  for (const DocumentNode& item :
       value.kind == NodeKind::List ? value.items() : std::vector{value}) {
    if (item.kind == NodeKind::Text) {
      sidecar.flaws.push_back(
          {"not-a-number", item.line,
           fmt::format("{} holds the text `{}` in place of a number", value.key, item.text),
           fmt::format("{} fails on the first picture.", sidecar.toolkit()),
           "write each size as a bare number, and several as a list: [640, 640]"});
    }
    const std::int64_t size = item.integer().value_or(0);
    if (size < 1 || size > kLargestSide) return {};
    sizes.push_back(size);
  }
  return sizes;
}

SidecarText keyOf(std::string_view step, const DocumentNode& value) {
  return {fmt::format("{}.{}", step, value.key), value.line};
}

Outcome exactly(Sidecar& sidecar, std::string_view step, const DocumentNode& value, Order order) {
  const std::vector<std::int64_t> sizes = sizesIn(sidecar, value);
  if (sizes.empty() || sizes.size() > 2) return std::nullopt;
  PictureSize size{sizes.front(), sizes.back()};
  if (order == Order::WidthFirst) std::swap(size.height, size.width);
  return Preprocessing{keyOf(step, value), {size}};
}

/// For a square picture, and for one of 3 by 4 that may be at most `longest` wide.
std::vector<PictureSize> withRatioKept(std::int64_t shortest, std::int64_t longest) {
  const PictureSize wide = shortest * 4 <= longest * 3
                               ? PictureSize{shortest, (shortest * 4 + 1) / 3}
                               : PictureSize{(longest * 3 + 2) / 4, longest};
  return {{shortest, shortest}, wide};
}

bool isOn(const DocumentNode& flag, bool fallback) {
  if (!flag.exists()) return fallback;
  if (flag.kind == NodeKind::Boolean)
    return !isOneOf(flag.text, {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"});
  return flag.kind != NodeKind::Null && flag.integer() != 0;
}

Outcome forRecognition(Sidecar& sidecar, const DocumentNode& step) {
  const std::vector<std::int64_t> sizes = sizesIn(sidecar, step["image_shape"]);
  if (sizes.size() != 3) return std::nullopt;
  return Preprocessing{.key = keyOf(step.key, step["image_shape"]),
                       .sizes = {{sizes[1], sizes[2]}},
                       .channels = sizes[0],
                       .widens = true};
}

Outcome forTextDetection(Sidecar& sidecar, const DocumentNode& step) {
  if (step["image_shape"].exists()) {
    if (isOn(step["keep_ratio"], false)) return std::nullopt;
    return exactly(sidecar, step.key, step["image_shape"], Order::HeightFirst);
  }
  // It rounds to multiples of 128 with `resize_long`, and else of 32.
  const PictureSize example =
      step["resize_long"].exists() ? PictureSize{640, 896} : PictureSize{736, 928};
  return Preprocessing{.key = {step.key, step.line}, .sizes = {example}, .followsPicture = true};
}

Outcome forClassification(Sidecar& sidecar, const DocumentNode& step) {
  if (step["resize_short"].kind == NodeKind::Null)
    return exactly(sidecar, step.key, step["size"], Order::WidthFirst);
  Outcome outcome = exactly(sidecar, step.key, step["resize_short"], Order::WidthFirst);
  if (outcome) outcome->sizes = withRatioKept(outcome->sizes.front().height, 2 * kLargestSide);
  return outcome;
}

bool isPossible(PictureSize size) {
  return std::min(size.height, size.width) >= 1 &&
         std::max(size.height, size.width) <= kLargestSide;
}

/// PaddleSeg takes only a list of two sizes, and PaddleDetection that or one bare number.
void requireTwoSizes(Sidecar& sidecar, const DocumentNode& value, bool takesNumber) {
  if (value.kind == NodeKind::List ? value.items().size() == 2
                                   : takesNumber || value.kind != NodeKind::Number)
    return;
  sidecar.flaws.push_back({"not-two-sizes", value.line, value.key + " is not a list of two sizes",
                           fmt::format("{} fails before it runs the model.", sidecar.toolkit()),
                           "write the two sides of the picture alone: [640, 640]"});
}

Outcome forAffineWarp(const DocumentNode& step) {
  constexpr std::int64_t kDefaultSide = 512;
  const auto side = [&](std::string_view key) {
    return step[key].exists() ? step[key].integer().value_or(0) : kDefaultSide;
  };
  const PictureSize size{side("input_h"), side("input_w")};
  if (isOn(step["keep_res"], false) || !isPossible(size)) return std::nullopt;
  return Preprocessing{{step["type"].text, step["type"].line}, {size}};
}

/// FastDeploy resizes to the shape of the export, if no step resizes.
Outcome forDeclaredShape(const DocumentNode& shape) {
  if (shape.items().size() != 4) return std::nullopt;
  const PictureSize size{shape.items()[2].integer().value_or(0),
                         shape.items()[3].integer().value_or(0)};
  if (!isPossible(size)) return std::nullopt;
  return Preprocessing{.key = {shape.key, shape.line}, .sizes = {size}, .onlyIn = "FastDeploy"};
}

void padToStride(Outcome& outcome, const DocumentNode& stride) {
  const std::int64_t step = stride.integer().value_or(kLargestSide + 1);
  if (step > kLargestSide) outcome.reset();
  if (!outcome || step < 1) return;
  for (PictureSize& size : outcome->sizes) {
    size = {(size.height + step - 1) / step * step, (size.width + step - 1) / step * step};
  }
}

}  // namespace

void followTransformOps(Sidecar& sidecar, const DocumentNode& steps) {
  Outcome outcome;
  // PaddleX crops after it has resized, in whatever order the two are listed.
  bool crops = false;
  for (const DocumentNode& entry : steps.items()) {
    if (entry.kind != NodeKind::Map || entry.items().empty()) continue;
    const DocumentNode& step = entry.items().front();
    if (step.key == "RecResizeImg") {
      outcome = forRecognition(sidecar, step);
    } else if (step.key == "DetResizeForTest") {
      outcome = forTextDetection(sidecar, step);
    } else if (step.key == "ResizeImage") {
      Outcome resized = forClassification(sidecar, step);
      if (!crops) outcome = std::move(resized);
    } else if (step.key == "CropImage") {
      outcome = exactly(sidecar, step.key, step["size"], Order::WidthFirst);
      crops = true;
    } else if (!isOneOf(step.key, {"DecodeImage", "NormalizeImage", "ToCHWImage", "KeepKeys"}) &&
               !step.key.ends_with("LabelEncode")) {
      outcome.reset();
    }
  }
  sidecar.preprocessing = std::move(outcome);
}

void followDetectionSteps(Sidecar& sidecar, const DocumentNode& steps) {
  Outcome outcome;
  const bool isDetection = sidecar.file.kind == SidecarFile::Kind::Detection;
  for (const DocumentNode& step : steps.items()) {
    const std::string& type = step["type"].text;
    if (isDetection && isOneOf(type, {"Resize", "LetterBoxResize"}))
      requireTwoSizes(sidecar, step["target_size"], true);
    if (type == "LetterBoxResize") {
      outcome = exactly(sidecar, type, step["target_size"], Order::HeightFirst);
    } else if (type == "WarpAffine") {
      outcome = forAffineWarp(step);
    } else if (type == "Resize") {
      outcome = exactly(sidecar, type, step["target_size"], Order::HeightFirst);
      if (!outcome || !isOn(step["keep_ratio"], isDetection)) continue;
      const auto [height, width] = outcome->sizes.front();
      outcome->sizes = withRatioKept(std::min(height, width), std::max(height, width));
    } else if (type == "Pad") {
      outcome = exactly(sidecar, type, step["size"], Order::HeightFirst);
    } else if (type == "PadStride") {
      padToStride(outcome, step["stride"]);
    } else if (!isOneOf(type, {"NormalizeImage", "Permute"})) {
      outcome.reset();
    }
  }
  // `Permute` moves the channels to the front, and an unknown step may.
  const auto keepsLayout = [](const DocumentNode& step) {
    return isOneOf(step["type"].text, {"Resize", "LetterBoxResize", "WarpAffine", "Pad",
                                       "PadStride", "NormalizeImage"});
  };
  if (outcome && isDetection)
    outcome->channelsLast = std::ranges::all_of(steps.items(), keepsLayout);
  sidecar.preprocessing = std::move(outcome);
}

void followSegmentationSteps(Sidecar& sidecar, const DocumentNode& deploy) {
  Outcome outcome = forDeclaredShape(deploy["input_shape"]);
  for (const DocumentNode& step : deploy["transforms"].items()) {
    const std::string& type = step["type"].text;
    const bool resizesExactly = type == "Resize" && !isOn(step["keep_ratio"], false) &&
                                step["size_divisor"].kind == NodeKind::Null;
    if (resizesExactly || type == "Padding") {
      requireTwoSizes(sidecar, step["target_size"], false);
      outcome = exactly(sidecar, type, step["target_size"], Order::WidthFirst);
    } else if (type == "ResizeByLong") {
      outcome = exactly(sidecar, type, step["long_size"], Order::WidthFirst);
      if (outcome)
        outcome->sizes = withRatioKept(outcome->sizes.front().width, outcome->sizes.front().width);
    } else if (type != "Normalize") {
      outcome.reset();
    }
  }
  sidecar.preprocessing = std::move(outcome);
}

}  // namespace proglint
