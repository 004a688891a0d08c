#pragma once

#include <span>

#include "config/file_policy.h"
#include "rules/diagnostic.h"
#include "semantics/facts.h"

namespace proglint {

/// Marks the findings that `proglint fix --in-place` would mend under the file's config, or with
/// the `--target` that their help names. They are
/// all that the rules gave, before they are judged.
void markFixable(Facts& facts, const FilePolicy& policy, std::span<Diagnostic> findings);

/// Marks those that `proglint fix --target` would mend, by trying it, and puts the command in their
/// help.
void markFixableForTargets(Facts& facts, const FilePolicy& policy, std::span<Diagnostic> findings);

/// Whether `fix --target` succeeds for the predictor that `check` assumes if it has no target.
bool mendsDefaultPredictor(Facts& facts, const FilePolicy& policy);

}  // namespace proglint
