#pragma once

#include <span>
#include <vector>

#include "config/settings.h"

namespace proglint {

/// Adds a finding for required checks that were skipped, drops the findings of rules that are off,
/// and gives the rest the user's severities.
void applyPolicy(const Settings& settings, std::span<const SkippedRule> skipped,
                 std::vector<Diagnostic>& diagnostics);

/// Whether the rule was on and had something to go by, so that its silence means something.
bool ruleHasRun(const Rule& rule, const Settings& settings, std::span<const SkippedRule> skipped);

}  // namespace proglint
