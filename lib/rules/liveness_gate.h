#pragma once

#include "analysis/flow/liveness.h"
#include "rules/context.h"

namespace proglint {

/// The liveness of an export, or null after listing the running rule as skipped. An op that an
/// error has cut off from the outputs is no finding of its own.
const Liveness* livenessOrSkip(RuleContext& context);

}  // namespace proglint
