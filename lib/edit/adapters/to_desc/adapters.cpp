#include "edit/adapters/to_desc/adapters.h"

#include <algorithm>

namespace proglint {

DescAdapter findDescAdapter(std::string_view name) {
  using namespace to_desc;
  for (const auto rows :
       {arrayAdapters(), complexAdapters(), composedAdapters(), creationAdapters(),
        indexingAdapters(), layerAdapters(), mathAdapters(), shapeAdapters()}) {
    const auto found = std::ranges::find(rows, name, &Row::op);
    if (found != rows.end()) return found->adapter;
  }
  return nullptr;
}

}  // namespace proglint
