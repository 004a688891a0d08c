#pragma once

#include <vector>

#include "analysis/sidecars/sidecars.h"
#include "rules/context.h"

namespace proglint::rules {

/// Those that can be compared with the program. Skips the running rule for one that cannot.
inline std::vector<const Sidecar*> parsedSidecars(RuleContext& context) {
  std::vector<const Sidecar*> parsed;
  if (context.facts.sidecars.empty()) context.idle("the model has no deployment config (sidecar)");
  for (const Sidecar& sidecar : context.facts.get<Sidecars>().all) {
    if (sidecar.parsed) {
      parsed.push_back(&sidecar);
    } else if (sidecar.file.kind != SidecarFile::Kind::ParameterInfo) {
      context.skip(sidecar.name() + " cannot be read");
    }
  }
  return parsed;
}

}  // namespace proglint::rules
