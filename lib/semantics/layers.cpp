#include "semantics/layers.h"

namespace proglint {

std::string_view layerOf(const Op& op) {
  for (const std::string_view attribute : {"struct_name", "op_namescope"}) {
    const std::string_view path = op.text(attribute).value_or("");
    if (!path.empty() && path != "/") return path;
  }
  return {};
}

}  // namespace proglint
