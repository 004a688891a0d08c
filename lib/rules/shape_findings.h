#pragma once

#include <string_view>
#include <vector>

#include "analysis/shapes/stale_declarations.h"
#include "rules/context.h"

namespace proglint {

/// Those of that kind, on any path or on one, at ops that have no error yet.
std::vector<const ShapeProblem*> problemsToReport(RuleContext& context, ShapeProblem::Kind kind);

// What shape-conflict and dtype-conflict have in common.

void reportProblems(RuleContext& context, ShapeProblem::Kind kind, std::string_view help);

/// Whatever broke the program has also left declarations behind, which are then not worth a word.
bool hasFaultUpToHere(RuleContext& context);

/// After such a fault, says that dtype-conflict is held back if a declaration would be an error.
void holdBackStaleTypes(RuleContext& context);

/// For an op that cannot take the sizes of the inputs.
void reportConflictAtSizes(RuleContext& context, const ShapeProblem& fault, Severity severity);

Finding reportStale(RuleContext& context, const StaleDeclaration& stale, std::string_view declared,
                    std::string_view computed);

}  // namespace proglint
