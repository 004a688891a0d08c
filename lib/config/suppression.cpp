#include "config/suppression.h"

#include <algorithm>

#include "support/wildcards.h"

namespace proglint {

bool Suppression::coversPath(std::string_view path) const {
  return paths.empty() || matchesAnyPattern(paths, path);
}

bool Suppression::coversFinding(const Diagnostic& found) const {
  const bool fitsOp = !found.opType.empty() && matchesAnyOpType(opTypes, found.opType);
  const bool fitsVariable =
      !found.variable.empty() && matchesAnyWildcards(variables, found.variable);
  return (opTypes.empty() || fitsOp) && (variables.empty() || fitsVariable) &&
         std::ranges::find(rules, found.rule, &Rule::name) != rules.end();
}

}  // namespace proglint
