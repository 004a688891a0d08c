#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <utility>

#include "load/sidecars/preprocessing.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

using NodeKind = DocumentNode::Kind;

void takeLabels(Sidecar& sidecar, const DocumentNode& list, LabelList::Use use) {
  if (list.kind != NodeKind::List) return;
  LabelList labels{use, {list.key, list.line}};
  for (const DocumentNode& item : list.items()) labels.labels.push_back(item.text);
  sidecar.labels = std::move(labels);
}

void takeDictionary(Sidecar& sidecar, const DocumentNode& list) {
  takeLabels(sidecar, list, LabelList::Use::Characters);
  const auto isNoText = [](const DocumentNode& item) { return item.kind != NodeKind::Text; };
  const auto first = std::ranges::find_if(list.items(), isNoText);
  if (list.kind != NodeKind::List || first == list.items().end()) return;
  const auto count = static_cast<std::size_t>(std::ranges::count_if(list.items(), isNoText));
  sidecar.flaws.push_back(
      {"not-text", first->line,
       fmt::format("{} has {} that YAML does not read as text{}", list.key,
                   counted(count, "entry", "entries"),
                   first->text.empty() ? "" : fmt::format(", such as `{}`", first->text)),
       "PaddleX fails when it reads such a character in a picture.",
       "put digits, spaces and signs in quotes: - '7'"});
}

void takeTensorRtShapes(Sidecar& sidecar, const DocumentNode& shapes) {
  if (shapes.kind != NodeKind::Map || shapes.items().empty()) return;
  sidecar.tensorRtKey = {shapes.key, shapes.line};
  for (const DocumentNode& input : shapes.items()) {
    TensorRtShapes& entry = sidecar.tensorRt.emplace_back(TensorRtShapes{{input.key, input.line}});
    for (const DocumentNode& shape : input.items()) {
      auto& dims = entry.shapes.emplace_back();
      for (const DocumentNode& dim : shape.items()) dims.push_back(dim.integer().value_or(-1));
    }
  }
}

void readPaddleX(Sidecar& sidecar, const DocumentNode& root) {
  const DocumentNode& after = root["PostProcess"];
  if (root["Preprocess"].exists()) {
    followDetectionSteps(sidecar, root["Preprocess"]);
    takeLabels(sidecar, root["label_list"], LabelList::Use::Boxes);
  } else {
    followTransformOps(sidecar, root["PreProcess"]["transform_ops"]);
  }
  if (after["name"].text == "CTCLabelDecode") takeDictionary(sidecar, after["character_dict"]);
  takeLabels(sidecar, after["Topk"]["label_list"], LabelList::Use::Classes);
  takeLabels(sidecar, after["MultiLabelThreshOutput"]["label_list"], LabelList::Use::Classes);
  takeTensorRtShapes(sidecar, root["Hpi"]["backend_configs"]["paddle_infer"]["trt_dynamic_shapes"]);
  const bool isExported =
      after.exists() || root["PreProcess"].exists() || root["Preprocess"].exists();
  if (isExported && root["Global"]["model_name"].kind == NodeKind::Null) {
    sidecar.flaws.push_back(
        {"no-model-name", std::max<std::int64_t>(root["Global"].line, 1),
         sidecar.name() + " has no Global.model_name",
         "PaddleX 3.2, and the PaddleOCR on top of it, fail with a KeyError; PaddleX 3.7 does not "
         "need it.",
         "set Global.model_name in the training config and export again, or add it here", false});
  }
}

/// Other toolkits read the same files, and need less.
void requireKeys(Sidecar& sidecar, const DocumentNode& map,
                 std::initializer_list<std::string_view> keys) {
  std::vector<std::string_view> missing;
  std::ranges::copy_if(keys, std::back_inserter(missing),
                       [&](std::string_view key) { return !map[key].exists(); });
  if (missing.empty()) return;
  sidecar.flaws.push_back(
      {"missing-key", std::max<std::int64_t>(map.line, 1),
       fmt::format("{} lacks {}", sidecar.name(), quotedList(missing, keys.size())),
       fmt::format("{}'s infer.py fails with a KeyError.", sidecar.toolkit()),
       "copy the file from the export again", false});
}

void readDetection(Sidecar& sidecar, const DocumentNode& root) {
  const DocumentNode& steps = root["Preprocess"];
  followDetectionSteps(sidecar, steps);
  takeLabels(sidecar, root["label_list"], LabelList::Use::Boxes);
  if (steps.exists() && root["arch"].exists())
    requireKeys(sidecar, root, {"label_list", "min_subgraph_size", "use_dynamic_shape"});
  // Trackers, and models of actions and lanes, have scripts of their own that feed more.
  if (!steps.exists() || root["tracker"].exists() ||
      isOneOf(root["arch"].text, {"DeepSORT", "CenterTrack", "STGCN", "CLRNet"}))
    return;
  sidecar.feedable = {"image", "im_shape", "scale_factor", "x"};
  sidecar.feedsKey = {steps.key, steps.line};
}

void readSegmentation(Sidecar& sidecar, const DocumentNode& deploy) {
  const auto fileIn = [](const DocumentNode& value) {
    return value.kind == NodeKind::Text ? SidecarText{value.text, value.line} : SidecarText();
  };
  sidecar.programFile = fileIn(deploy["model"]);
  sidecar.weightsFile = fileIn(deploy["params"]);
  if (deploy.kind == NodeKind::Map) requireKeys(sidecar, deploy, {"model", "params", "transforms"});
  followSegmentationSteps(sidecar, deploy);
}

}  // namespace

void readToolkitConfig(Sidecar& sidecar) {
  const DocumentNode& root = sidecar.document;
  if (root.kind == NodeKind::Null) {
    sidecar.flaws.push_back({"empty", 1, sidecar.name() + " is empty",
                             fmt::format("{} fails when it loads the model.", sidecar.toolkit()),
                             "copy the file from the export again", false});
  }
  if (sidecar.file.kind == SidecarFile::Kind::PaddleX) readPaddleX(sidecar, root);
  if (sidecar.file.kind == SidecarFile::Kind::Detection) readDetection(sidecar, root);
  if (sidecar.file.kind == SidecarFile::Kind::Segmentation)
    readSegmentation(sidecar, root["Deploy"]);
}

}  // namespace proglint
