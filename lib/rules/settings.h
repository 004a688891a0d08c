#pragma once

#include <string>
#include <vector>

#include "rules/rule.h"

namespace proglint {

/// What the user has told the rules, for one file.
struct RuleSettings {
  std::vector<const Rule*> disabled;
  /// Op types that come from the user's own libraries.
  std::vector<std::string> customOps;
  std::vector<std::string> deniedOps;
  /// As the user wrote them: `paddle@2.5`, `paddlelite@2.13:arm`, or the path of a list of ops.
  std::vector<std::string> targets;
  /// A saved `summary` whose inputs and outputs the program must keep; empty for none.
  std::string interfaceFile;
};

}  // namespace proglint
