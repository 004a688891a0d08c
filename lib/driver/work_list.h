#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "config/workspace.h"

namespace proglint {

/// The files that the paths of a command line stand for, in the order of the report, each once.
struct WorkList {
  struct Item {
    std::string path;
    Workspace::Entry entry;
    /// 0 if unknown.
    std::uintmax_t bytes = 0;
    /// It leaves no trace if it turns out to be another tool's file.
    bool mayBeForeign = false;
  };

  std::vector<Item> items;
  /// Those that were searched, as absolute paths.
  std::vector<std::string> folders;
  std::vector<std::string> failures;
};

/// Throws UsageError for a bad config.
WorkList makeWorkList(std::span<const std::string> paths, bool skipForeign, Workspace& workspace);

}  // namespace proglint
