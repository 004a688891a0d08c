#pragma once

#include <span>
#include <string>

#include "load/sidecars/sidecar.h"
#include "rules/context.h"
#include "semantics/interface.h"

namespace proglint::rules {

/// For a message: "`image`, `scale_factor`", or "none".
std::string listOfPorts(std::span<const Port> ports);

/// Reports where a server's config and the program disagree, as that server reads the config. A
/// client's config is compared with its server's.
void checkServedPorts(RuleContext& context, const Sidecar& sidecar);

}  // namespace proglint::rules
