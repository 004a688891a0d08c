#pragma once

#include <memory>
#include <string>
#include <vector>

#include "rules/rule.h"

namespace proglint {

class SavedInterface;

/// What the user has told the rules, for one file.
struct RuleSettings {
  std::vector<const Rule*> disabled;
  /// Op types that come from the user's own libraries.
  std::vector<std::string> customOps;
  std::vector<std::string> deniedOps;
  /// As the user wrote them: `paddle@2.5`, `paddlelite@2.13:arm`, or the path of a list of ops.
  std::vector<std::string> targets;
  /// The inputs and outputs that the program must keep; null for none.
  std::shared_ptr<const SavedInterface> savedInterface;
};

}  // namespace proglint
