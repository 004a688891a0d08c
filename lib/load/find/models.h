#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "load/find/search.h"

namespace proglint {

struct FoundModel {
  /// Of its program, for loadModel.
  std::string path;
  /// Of the same file; 0 if unknown.
  std::uintmax_t bytes = 0;
  /// It leaves no trace if it turns out to be another tool's file.
  bool mayBeForeign = false;
  /// The archive that `path` leads through, if any. Its content is here while that costs little.
  std::string archivePath;
  std::shared_ptr<const Archive> archive;
};

struct FoundModels {
  /// In the order of the paths. One that several paths lead to is there as often.
  std::vector<FoundModel> models;
  /// Those that were searched.
  std::vector<std::string> folders;
  std::vector<PathFailure> failures;
};

/// What the paths of a command line stand for: each is a folder, a prefix, any file of a model, an
/// archive or a pattern. With `fromHook` they are all the files that have changed, and `isExcluded`
/// is asked about these files too.
FoundModels findModels(std::span<const std::string> paths, bool fromHook,
                       const std::function<bool(const std::string&)>& isExcluded);

}  // namespace proglint
