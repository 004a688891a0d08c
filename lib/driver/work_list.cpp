#include "driver/work_list.h"

#include <unordered_set>

#include "analysis/weights/location.h"
#include "driver/inputs.h"
#include "driver/search.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

class WorkListMaker {
 public:
  WorkListMaker(bool skipForeign, Workspace& workspace)
      : skipForeign_(skipForeign), workspace_(workspace) {}

  void addPath(const std::string& path) {
    std::error_code absent;
    if (path == kStandardInputPath) {
      addFile(path, skipForeign_);
    } else if (std::filesystem::is_directory(toPath(path), absent)) {
      addFolder(path);
    } else if (skipForeign_) {
      addFileOfHook(fromPath(toPath(path)));
    } else {
      addFile(fromPath(toPath(path)), false);
    }
  }

  WorkList take() && {
    // `check *` may well name folders without programs, so only finding none at all is a failure.
    if (list_.items.empty()) {
      list_.failures.insert(list_.failures.end(), emptyFolders_.begin(), emptyFolders_.end());
    }
    return std::move(list_);
  }

 private:
  void addFile(std::string path, bool mayBeForeign) {
    Workspace::Entry entry = workspace_.lookUp(path);
    if (!seen_.insert(entry.names.absolute).second) return;
    std::error_code unknown;
    const std::uintmax_t bytes = std::filesystem::file_size(toPath(path), unknown);
    list_.items.push_back({std::move(path), std::move(entry), unknown ? 0 : bytes, mayBeForeign});
  }

  void addFolder(const std::string& folder) {
    auto [programs, failures] =
        findProgramsIn(folder, [&](const std::string& path) { return workspace_.excludes(path); });
    if (programs.empty() && failures.empty() && !skipForeign_) {
      emptyFolders_.push_back("no Paddle program found in " + folder);
    }
    list_.failures.insert(list_.failures.end(), failures.begin(), failures.end());
    list_.folders.push_back(fromPath(workspace_.absoluteFolder(toPath(folder))));
    for (const std::string& path : programs) {
      addFile(path.starts_with("./") && path != "./-" ? path.substr(2) : path, false);
    }
  }

  /// A hook names every changed file, so the config's exclusions apply to these too.
  void addFileOfHook(const std::string& path) {
    std::vector<std::string> files{path};
    try {
      if (isWeightsFile(toPath(path))) files = programsOfWeights(path);
    } catch (const UsageError& error) {
      list_.failures.emplace_back(error.what());
      return;
    }
    for (const std::string& file : files) {
      if (!workspace_.excludes(file)) addFile(file, !isNamedAsProgram(toPath(file)));
    }
  }

  bool skipForeign_;
  Workspace& workspace_;
  WorkList list_;
  std::unordered_set<std::string> seen_;
  std::vector<std::string> emptyFolders_;
};

}  // namespace

WorkList makeWorkList(std::span<const std::string> paths, bool skipForeign, Workspace& workspace) {
  WorkListMaker maker(skipForeign, workspace);
  for (const std::string& path : paths) maker.addPath(path);
  return std::move(maker).take();
}

}  // namespace proglint
