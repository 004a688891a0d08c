#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "config/settings.h"

namespace proglint {

/// The flags of `check` that have a key in the config.
class RuleFlags {
 public:
  void addTo(std::vector<Option>& options);

  /// Throws UsageError for a name that is no rule, group or target.
  [[nodiscard]] SettingsLayer layer() const;

 private:
  std::vector<std::string> select_;
  std::vector<std::string> extendSelect_;
  std::vector<std::string> ignore_;
  std::vector<std::string> require_;
  std::vector<std::string> targets_;
  std::string failOn_;
  std::string interface_;
  std::string baseline_;
};

}  // namespace proglint
