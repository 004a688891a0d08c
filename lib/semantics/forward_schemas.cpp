#include "semantics/forward_schemas.h"

namespace proglint {

ForwardSchemas::ForwardSchemas(Facts& facts) : byType_(facts.program.opTypes.size()) {
  constexpr std::string_view kSuffix = "_grad";
  if (facts.program.isPir()) return;
  for (std::size_t i = 0; i < byType_.size(); ++i) {
    const std::string_view type = facts.program.opTypes[i];
    if (!type.ends_with(kSuffix)) continue;
    byType_[i] = facts.opSet.find(type.substr(0, type.size() - kSuffix.size()));
  }
}

bool isOfChosenRelease(const Facts& facts) {
  const auto exporter = facts.program.exporterRelease();
  return exporter && exporter->starts_with(facts.opSet.release().name);
}

}  // namespace proglint
