#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/settings.h"
#include "config/suppression.h"
#include "ir/job.h"

namespace proglint {

inline constexpr std::string_view kConfigFileName = "proglint.toml";

struct Override {
  std::vector<PathPattern> paths;
  SettingsLayer layer;
};

/// One proglint.toml. docs/config.md describes the format.
struct Config {
  /// As shown to the user.
  std::string file;
  /// Absolute. Patterns start here.
  std::filesystem::path folder;
  SettingsLayer top;
  std::vector<PathPattern> exclude;
  std::vector<Override> overrides;
  std::vector<Suppression> suppressions;
  std::vector<RingMembers> groups;
};

/// Throws UsageError, with the line, if the file cannot be read or says something unknown. The
/// caller sets `folder`.
Config readConfig(const std::filesystem::path& file);

}  // namespace proglint
