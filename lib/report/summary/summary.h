#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/sizes/layer_costs.h"
#include "analysis/sizes/limits.h"
#include "analysis/weights/weights.h"
#include "compare/signature.h"
#include "report/style.h"

namespace proglint {

/// What `summary` says about one program. It holds views into that program.
struct Summary {
  struct BytePart {
    /// Its key in JSON.
    std::string_view key;
    std::string_view label;
    std::int64_t bytes = 0;
  };

  explicit Summary(Facts& facts);

  ModelSignature signature;
  /// The most frequent first.
  std::vector<std::pair<std::string_view, std::size_t>> opCounts;
  std::map<DataType, ParameterTotals> parametersByType;
  /// Of a text dump, the parts of its binary form.
  std::vector<BytePart> byteParts;
  std::int64_t byteTotal = 0;
  std::vector<std::string> targets;
  /// What the FLOPs are counted for.
  ShapeBindings sizes;
  std::vector<LayerCost> layers;
  LayerCost total;
};

std::string summaryText(Facts& facts, const Summary& summary, std::string_view path,
                        const Style& style);

/// Members for the file's JSON object.
std::string summaryJson(Facts& facts, const Summary& summary);

}  // namespace proglint
