#include "load/find/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "load/archive/archive.h"
#include "load/file_kind.h"
#include "load/find/weights.h"
#include "load/program_names.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/folder_lock.h"
#include "support/usage_error.h"
#include "support/wildcards.h"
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
    listAll();
    // One step only, so that links cannot lead in a circle.
    if (found_.programs.empty()) {
      waiting_ = std::exchange(links_, {});
      std::erase_if(waiting_, [&](const fs::path& link) { return leadsBack(link, root); });
      listAll();
    }
    std::ranges::sort(found_.checkpoints);
    std::ranges::sort(found_.archives);
    std::ranges::sort(found_.programs);
    std::ranges::sort(found_.failures);
    return std::move(found_);
  }

 private:
  /// To a folder that was searched, or to one around it.
  static bool leadsBack(const fs::path& link, const fs::path& root) {
    std::error_code unknown;
    const fs::path target = fs::canonical(link, unknown);
    const fs::path searched = fs::canonical(root, unknown);
    const auto [inTarget, inSearched] = std::ranges::mismatch(target, searched);
    return inTarget == target.end() || inSearched == searched.end();
  }

  void listAll() {
    while (!waiting_.empty()) {
      const fs::path folder = std::move(waiting_.back());
      waiting_.pop_back();
      list(folder);
    }
  }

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
      if (!isToolFolder(name))
        (entry.is_symlink(broken) ? links_ : waiting_).push_back(entry.path());
    } else if (entry.is_regular_file(broken) ? isProgramFile(entry.path())
                                             : !entry.is_other(broken) && isNamedAsProgram(entry)) {
      found_.programs.push_back(std::move(path));
    } else if (isCheckpoint(entry.path())) {
      found_.checkpoints.push_back(std::move(path));
    } else if (isNamedAsArchive(entry.path())) {
      found_.archives.push_back(std::move(path));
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
  std::vector<fs::path> links_;
  FolderContents found_;
};

/// Adds what `part` of a pattern matches in `folder`. As in a shell, a star passes over hidden
/// names.
// NOLINTNEXTLINE(misc-no-recursion): no link is followed, so it ends with the folders.
void matchPart(const fs::path& folder, const std::string& part, std::vector<fs::path>& matches) {
  std::error_code error;
  if (part.find_first_of("*?") == std::string::npos) {
    if (fs::exists(folder / toPath(part), error)) matches.push_back(folder / toPath(part));
    return;
  }
  const bool anyDepth = part == "**";
  if (anyDepth) matches.push_back(folder);
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string name = fromPath(entry->path().filename());
    if ((name.starts_with('.') && !part.starts_with('.')) || !matchesWildcards(part, name))
      continue;
    std::error_code broken;
    if (!anyDepth) {
      matches.push_back(folder / toPath(name));
    } else if (entry->is_directory(broken) && !entry->is_symlink(broken) && !isToolFolder(name)) {
      matchPart(folder / toPath(name), part, matches);
    }
  }
}

}  // namespace

FolderContents findProgramsIn(const std::string& folder,
                              const std::function<bool(const std::string&)>& isExcluded) {
  return FolderSearch(isExcluded).run(toPath(folder));
}

std::vector<std::string> findProgramsIn(const Archive& archive) {
  std::vector<std::string> programs;
  for (const auto& [path, bytes] : archive.members()) {
    if (isNamedAsProgram(toPath(path), &archive) ||
        isProgram(identifyFile(std::string_view(bytes).substr(0, kIdentifyingBytes))))
      programs.push_back(path);
  }
  return programs;
}

std::vector<std::string> expandPattern(const std::string& pattern) {
  const fs::path whole = toPath(pattern);
  std::vector<fs::path> matches{whole.root_path()};
  for (const fs::path& part : whole.relative_path()) {
    for (const fs::path& folder : std::exchange(matches, {}))
      matchPart(folder, fromPath(part), matches);
    std::ranges::sort(matches);
    matches.erase(std::ranges::unique(matches).begin(), matches.end());
  }
  std::vector<std::string> paths;
  paths.reserve(matches.size());
  for (const fs::path& match : matches) paths.push_back(match.empty() ? "." : fromPath(match));
  return paths;
}

bool isCheckpoint(const fs::path& file) { return file.extension() == ".pdparams"; }

bool isNamedAsProgram(const fs::path& file, FileTree tree) {
  const fs::path extension = file.extension();
  return extension == ".pdmodel" ||
         isOneOf(fromPath(file.filename()), {"__model__", "__model__.json"}) ||
         (extension == ".json" && tree.isFile(combinedWeightsPath(file)));
}

bool isWeightsFile(const fs::path& file) {
  if (file.extension() == ".pdiparams" || file.filename() == "__params__") return true;
  if (file.extension() == ".json" || isNamedAsProgram(file)) return false;
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return false;
  const FileKind kind = identifyFile(readFile(file, kIdentifyingBytes));
  // Weights that are damaged, or still in Git LFS, have only their place to go by.
  return kind == FileKind::Weights || (!isProgram(kind) && file.filename() == "params") ||
         (kind == FileKind::LfsPointer && !hasProgramName(file));
}

}  // namespace proglint
