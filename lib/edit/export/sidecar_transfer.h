#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "edit/export/destination.h"
#include "edit/export/plan.h"
#include "edit/fixes/change.h"
#include "load/file_tree.h"

namespace proglint {

/// Takes the files that tell a toolkit how to run the model, such as `inference.yml`, along to the
/// result, and keeps the names in them true. It writes nothing. Throws UsageError.
struct SidecarTransfer {
  /// The input's program and its combined weights, and the result's; the weights may be empty.
  std::filesystem::path input;
  std::filesystem::path inputWeights;
  Destination to;
  std::filesystem::path outputWeights;
  std::span<const Change> changes;
  /// Where the input is.
  FileTree tree;

  void plan(CompanionFiles& files, std::vector<std::string>& notes) const;
};

}  // namespace proglint
