#pragma once

#include <vector>

#include "rules/context.h"

namespace proglint {

/// The rules of `proglint memory`.
std::vector<const Rule*> memoryRules();

/// Runs them. `forTable` says that the report has no place for tensors of unknown size.
RuleResults runMemoryRules(Facts& facts, const RuleSettings& settings, bool forTable);

}  // namespace proglint
