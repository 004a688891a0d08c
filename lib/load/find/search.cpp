#include "load/find/search.h"

#include <fmt/format.h>

#include <algorithm>

#include "load/file_kind.h"
#include "load/find/weights.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/folder_lock.h"
#include "support/usage_error.h"
#include "support/work_folder.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

/// These hold copies of the user's files, or other people's.
bool isToolFolder(std::string_view name) {
  return isOneOf(name, {".git", ".hg", ".svn", ".dvc", ".venv", "node_modules"});
}

class FolderSearch {
 public:
  explicit FolderSearch(const std::function<bool(const std::string&)>& isExcluded)
      : isExcluded_(isExcluded) {}

  FolderContents run(const fs::path& root) && {
    waiting_.push_back(root);
    while (!waiting_.empty()) {
      const fs::path folder = std::move(waiting_.back());
      waiting_.pop_back();
      list(folder);
    }
    std::ranges::sort(found_.programs);
    std::ranges::sort(found_.failures);
    return std::move(found_);
  }

 private:
  void list(const fs::path& folder) {
    const FolderLock lock(folder);
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      consider(*entry);
    }
    if (!error) return;
    found_.failures.push_back(
        {fromPath(folder), fmt::format("cannot read {}: {}", fromPath(folder), error.message())});
  }

  void consider(const fs::directory_entry& entry) {
    std::string path = fromPath(entry.path());
    const std::string name = fromPath(entry.path().filename());
    // macOS puts `._NAME` beside each file that it packs or copies to another system.
    if (name.starts_with("._") || (isExcluded_ && isExcluded_(path))) return;
    std::error_code broken;
    if (entry.is_directory(broken)) {
      if (const auto program = programOfWorkFolder(entry.path()))
        return considerUnfinished(*program);
      if (!entry.is_symlink(broken) && !isToolFolder(name)) waiting_.push_back(entry.path());
    } else if (entry.is_regular_file(broken) ? isProgramFile(entry.path())
                                             : !entry.is_other(broken) && isNamedAsProgram(entry)) {
      found_.programs.push_back(std::move(path));
    }
  }

  /// A program that a killed run left in its work folder counts, so that loading it says so.
  void considerUnfinished(const fs::path& program) {
    std::string path = fromPath(program);
    if (describeInterruptedWrite(program) && !(isExcluded_ && isExcluded_(path))) {
      found_.programs.push_back(std::move(path));
    }
  }

  bool isProgramFile(const fs::path& file) {
    if (isNamedAsProgram(file)) return true;
    try {
      return isProgram(identifyFile(readFile(file, kIdentifyingBytes)));
    } catch (const UsageError& error) {
      found_.failures.push_back({fromPath(file), error.what()});
      return false;
    }
  }

  const std::function<bool(const std::string&)>& isExcluded_;
  std::vector<fs::path> waiting_;
  FolderContents found_;
};

}  // namespace

FolderContents findProgramsIn(const std::string& folder,
                              const std::function<bool(const std::string&)>& isExcluded) {
  return FolderSearch(isExcluded).run(toPath(folder));
}

bool isNamedAsProgram(const fs::path& file) {
  const fs::path extension = file.extension();
  std::error_code absent;
  return extension == ".pdmodel" || file.filename() == "__model__" ||
         (extension == ".json" && fs::exists(combinedWeightsPath(file), absent));
}

bool isWeightsFile(const fs::path& file) {
  if (file.extension() == ".pdiparams" || file.filename() == "__params__") return true;
  if (isNamedAsProgram(file)) return false;
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return false;
  const FileKind kind = identifyFile(readFile(file, kIdentifyingBytes));
  // Weights that are damaged, or still in Git LFS, have only their place to go by.
  return kind == FileKind::Weights ||
         (!isProgram(kind) && (file.filename() == "params" || kind == FileKind::LfsPointer));
}

}  // namespace proglint
