#include "analysis/shapes/functions/families.h"

#include <unordered_map>

#include "support/text.h"

namespace proglint::shapes {

OpFamily findFamily(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, OpFamily> byName(1024);
    for (const Families families :
         {arrayOps(), creationOps(), detectionOps(), elementwiseOps(), gradientOps(), imageOps(),
          indexingOps(), joiningOps(), lossOps(), matrixOps(), normalizationOps(), optimizerOps(),
          reductionOps(), reshapingOps(), sequenceOps(), slicingOps(), unaryOps(), windowOps()}) {
      for (const OpFamily& family : families) {
        for (const std::string_view op : split(family.names, ' ')) byName[op] = family;
      }
    }
    return byName;
  }();
  const auto found = kByName.find(name);
  if (found != kByName.end()) return found->second;
  return {name, name.ends_with("_grad") ? inferGradient : nullptr};
}

}  // namespace proglint::shapes
