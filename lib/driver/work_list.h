#pragma once

#include <span>
#include <string>
#include <vector>

#include "config/workspace.h"
#include "load/find/models.h"

namespace proglint {

/// The models of a run with their settings, in the order of the report, each once.
struct WorkList {
  struct Item : FoundModel {
    FilePolicy policy;
  };

  std::vector<Item> items;
  /// Those that were searched, as absolute paths.
  std::vector<std::string> folders;
  std::vector<PathFailure> failures;
};

/// Throws UsageError for a bad config.
WorkList makeWorkList(std::span<const std::string> paths, bool skipForeign, Workspace& workspace);

}  // namespace proglint
