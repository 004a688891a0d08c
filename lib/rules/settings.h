#pragma once

#include <memory>
#include <string>
#include <vector>

namespace proglint {

class SavedInterface;
struct Target;

/// What the user has told the rules, for one file.
struct RuleSettings {
  /// Op types that come from the user's own libraries.
  std::vector<std::string> customOps;
  std::vector<std::string> deniedOps;
  std::vector<std::shared_ptr<const Target>> targets;
  /// The inputs and outputs that the program must keep; null for none.
  std::shared_ptr<const SavedInterface> savedInterface;
};

}  // namespace proglint
