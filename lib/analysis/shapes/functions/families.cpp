#include "analysis/shapes/functions/families.h"

#include <unordered_map>

#include "support/text.h"

namespace proglint::shapes {

OpFamily findFamily(const Op& op, std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, OpFamily> byName(1024);
    for (const Families families :
         {arrayOps(), creationOps(), detectionOps(), elementwiseOps(), gradientOps(), imageOps(),
          indexingOps(), joiningOps(), lossOps(), matrixOps(), normalizationOps(), optimizerOps(),
          reductionOps(), reshapingOps(), sequenceOps(), slicingOps(), unaryOps(), windowOps()}) {
      for (const OpFamily& family : families) {
        for (const std::string_view one : split(family.names, ' ')) byName[one] = family;
      }
    }
    return byName;
  }();
  const std::string_view dialect = op.type.substr(0, op.type.size() - op.name.size());
  auto found = dialect.empty() ? kByName.end() : kByName.find(std::string(dialect).append(name));
  if (found == kByName.end()) found = kByName.find(name);
  if (found != kByName.end()) return found->second;
  return {name, name.ends_with("_grad") ? inferGradient : nullptr};
}

}  // namespace proglint::shapes
