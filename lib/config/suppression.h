#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "config/path_pattern.h"
#include "rules/rule.h"

namespace proglint {

/// Findings that the user has accepted. One must fit every list that is not empty.
struct Suppression {
  std::vector<const Rule*> rules;
  /// Otherwise `rules` holds all that may be silenced without being named.
  bool namesRules = false;
  std::vector<PathPattern> paths;
  std::vector<std::string> opTypes;
  std::vector<std::string> variables;
  std::string reason;
  /// In the config.
  std::int64_t line = 0;

  [[nodiscard]] bool coversPath(std::string_view path) const;
  [[nodiscard]] bool coversFinding(const Diagnostic& found) const;
};

}  // namespace proglint
