#include "load/find/models.h"

#include <utility>

#include "load/find/weights.h"
#include "load/model.h"
#include "support/files.h"
#include "support/usage_error.h"
#include "support/work_folder.h"

namespace proglint {
namespace {

class ModelFinder {
 public:
  ModelFinder(bool fromHook, const std::function<bool(const std::string&)>& isExcluded)
      : fromHook_(fromHook), isExcluded_(isExcluded) {}

  void addPath(const std::string& path) {
    std::error_code absent;
    if (path == kStandardInputPath) {
      addFile(path, fromHook_);
    } else if (const auto program = programOfWorkFile(toPath(path))) {
      addFile(fromPath(*program), false);
    } else if (std::filesystem::is_directory(toPath(path), absent)) {
      addFolder(path);
    } else if (fromHook_) {
      addFileOfHook(fromPath(toPath(path)));
    } else {
      addFile(fromPath(toPath(path)), false);
    }
  }

  FoundModels take() && {
    // `check *` may well name folders without programs, so only finding none at all is a failure.
    if (found_.models.empty()) {
      found_.failures.insert(found_.failures.end(), emptyFolders_.begin(), emptyFolders_.end());
    }
    return std::move(found_);
  }

 private:
  void addFile(std::string path, bool mayBeForeign) {
    std::error_code unknown;
    const std::uintmax_t bytes = std::filesystem::file_size(toPath(path), unknown);
    found_.models.push_back({std::move(path), unknown ? 0 : bytes, mayBeForeign});
  }

  void addFolder(const std::string& folder) {
    auto [programs, failures] = findProgramsIn(folder, isExcluded_);
    if (programs.empty() && failures.empty() && !fromHook_) {
      emptyFolders_.push_back({folder, "no Paddle program found in " + folder});
    }
    found_.failures.insert(found_.failures.end(), failures.begin(), failures.end());
    found_.folders.push_back(folder);
    for (const std::string& path : programs) {
      addFile(path.starts_with("./") && path != "./-" ? path.substr(2) : path, false);
    }
  }

  void addFileOfHook(const std::string& path) {
    std::vector<std::string> files{path};
    try {
      if (isWeightsFile(toPath(path))) files = programsOfWeights(path);
    } catch (const UsageError& error) {
      found_.failures.push_back({path, error.what()});
      return;
    }
    for (const std::string& file : files) {
      if (!isExcluded_(file)) addFile(file, !isNamedAsProgram(toPath(file)));
    }
  }

  bool fromHook_;
  const std::function<bool(const std::string&)>& isExcluded_;
  FoundModels found_;
  std::vector<PathFailure> emptyFolders_;
};

}  // namespace

FoundModels findModels(std::span<const std::string> paths, bool fromHook,
                       const std::function<bool(const std::string&)>& isExcluded) {
  ModelFinder finder(fromHook, isExcluded);
  for (const std::string& path : paths) finder.addPath(path);
  return std::move(finder).take();
}

}  // namespace proglint
