#include "analysis/shapes/families.h"

#include <unordered_map>

#include "support/text.h"

namespace proglint::shapes {

ShapeFunction findShapeFunction(std::string_view name) {
  static const auto kFunctions = [] {
    std::unordered_map<std::string_view, ShapeFunction> functions;
    for (const auto families : {gradientOps()}) {
      for (const OpFamily& family : families) {
        for (const std::string_view op : split(family.names, ' ')) functions[op] = family.infer;
      }
    }
    return functions;
  }();
  const auto found = kFunctions.find(name);
  if (found != kFunctions.end()) return found->second;
  return name.ends_with("_grad") ? inferGradient : nullptr;
}

}  // namespace proglint::shapes
