#include "load/find/models.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "load/archive/archive.h"
#include "load/find/sidecars.h"
#include "load/find/weights.h"
#include "load/model.h"
#include "support/files.h"
#include "support/usage_error.h"
#include "support/work_folder.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

/// Archives past this are read again when their turn comes.
constexpr std::size_t kMostKeptArchiveBytes = std::size_t{1} << 30U;

/// The programs that Paddle's loaders take for this prefix.
std::vector<std::string> programsOfPrefix(const std::string& prefix) {
  std::vector<std::string> programs{prefix + ".json", prefix + ".pdmodel"};
  std::erase_if(programs, [](const std::string& file) { return !FileTree().isFile(toPath(file)); });
  return programs;
}

/// The programs that a file goes with; nothing if it is no weights file and no sidecar.
std::optional<std::vector<std::string>> programsOfCompanion(const fs::path& file) {
  if (file.extension() == ".info" && file.stem().extension() == ".pdiparams")
    return programsOfWeights(fromPath(fs::path(file).replace_extension()));
  if (auto programs = programsOfSidecar(file); !programs.empty()) return programs;
  if (isWeightsFile(file)) return programsOfWeights(fromPath(file));
  return std::nullopt;
}

class ModelFinder {
 public:
  ModelFinder(bool fromHook, const std::function<bool(const std::string&)>& isExcluded)
      : fromHook_(fromHook), isExcluded_(isExcluded) {}

  // NOLINTNEXTLINE(misc-no-recursion): a path that exists is not expanded again.
  void addPath(const std::string& path) {
    std::error_code absent;
    const fs::path named = toPath(path);
    const fs::file_status status = fs::status(named, absent);
    try {
      if (path == kStandardInputPath) {
        addFile(path, fromHook_);
      } else if (const auto program = programOfWorkFile(named)) {
        addFile(fromPath(*program), false);
      } else if (fs::is_directory(status)) {
        addFolder(path);
      } else if (const auto archive = archiveAround(named)) {
        addArchive(*archive, named);
      } else if (fs::exists(status) || !addUnwritten(path)) {
        addNamedFile(named, fs::exists(status));
      }
    } catch (const UsageError& error) {
      found_.failures.push_back({path, error.what()});
    }
  }

  FoundModels take() && {
    // `check *` may well name folders without programs, so only finding none at all is a failure.
    if (!found_.models.empty()) return std::move(found_);
    for (const auto& [folder, contents] : emptyFolders_) {
      if (!contents.checkpoints.empty()) {
        addFoundFile(contents.checkpoints.front());
        continue;
      }
      const std::string hint =
          contents.archives.empty()
              ? ""
              : fmt::format("; to check the archive {}, pass its path", contents.archives.front());
      found_.failures.push_back(
          {folder, fmt::format("no Paddle program found in {}{}", folder, hint)});
    }
    return std::move(found_);
  }

 private:
  void addFile(std::string path, bool mayBeForeign) {
    std::error_code unknown;
    const std::uintmax_t bytes = fs::file_size(toPath(path), unknown);
    found_.models.push_back({std::move(path), unknown ? 0 : bytes, mayBeForeign});
  }

  void addFoundFile(const std::string& path) {
    addFile(path.starts_with("./") && path != "./-" ? path.substr(2) : path, false);
  }

  void addFolder(const std::string& folder) {
    FolderContents contents = findProgramsIn(folder, isExcluded_);
    if (contents.programs.empty()) contents.programs = programsOfPrefix(folder);
    found_.failures.insert(found_.failures.end(), contents.failures.begin(),
                           contents.failures.end());
    found_.folders.push_back(folder);
    for (const std::string& path : contents.programs) addFoundFile(path);
    if (contents.programs.empty() && contents.failures.empty() && !fromHook_) {
      emptyFolders_.emplace_back(folder, std::move(contents));
    }
  }

  /// `named` is the archive, or a folder, prefix or program in it.
  void addArchive(const fs::path& file, const fs::path& named) {
    if (fromHook_ && isExcluded_(fromPath(file))) return;
    const auto archive = std::make_shared<const Archive>(file);
    std::vector<std::string> programs = findProgramsIn(*archive);
    if (programs.empty() && fromHook_) return;
    const std::string start = fromPath((named / "").lexically_normal());
    std::erase_if(programs, [&](const std::string& program) {
      return !(program + '/').starts_with(start) &&
             fromPath(toPath(program).replace_extension() / "") != start;
    });
    // Loading says what is wrong with it.
    if (programs.empty() || archive->failure()) programs = {fromPath(named)};
    const bool keeps = keptBytes_ < kMostKeptArchiveBytes;
    keptBytes_ += archive->bytes();
    for (std::string& program : programs) {
      found_.models.push_back({.path = std::move(program),
                               .bytes = archive->bytes(),
                               .archivePath = fromPath(file),
                               .archive = keeps ? archive : nullptr});
    }
  }

  /// For a path that no file has. Returns whether it is a prefix or a pattern.
  // NOLINTNEXTLINE(misc-no-recursion)
  bool addUnwritten(const std::string& path) {
    std::vector<std::string> paths = programsOfPrefix(path);
    if (paths.empty() && FileTree().isFile(toPath(path + ".pdparams")))
      paths = {path + ".pdparams"};
    if (paths.empty() && path.find_first_of("*?") != std::string::npos) {
      paths = expandPattern(path);
      if (paths.empty()) throw UsageError(fmt::format("nothing matches the pattern {}", path));
    }
    for (const std::string& one : paths) {
      // A broken link may have a name that is itself a pattern.
      std::error_code absent;
      fs::exists(toPath(one), absent) ? addPath(one) : addNamedFile(toPath(one), false);
    }
    return !paths.empty();
  }

  void addNamedFile(const fs::path& file, bool exists) {
    auto programs = exists || fromHook_ ? programsOfCompanion(file) : std::nullopt;
    // Weights with no program are a finding, except in a hook.
    if (!programs || (programs->empty() && !fromHook_)) programs = {fromPath(file)};
    for (const std::string& program : *programs) {
      if (!fromHook_) {
        addFile(program, program != fromPath(file) && programs->size() > 1 &&
                             !isNamedAsProgram(toPath(program)));
      } else if (!isExcluded_(program)) {
        addFile(program, !isNamedAsProgram(toPath(program)));
      }
    }
  }

  bool fromHook_;
  const std::function<bool(const std::string&)>& isExcluded_;
  FoundModels found_;
  std::vector<std::pair<std::string, FolderContents>> emptyFolders_;
  std::size_t keptBytes_ = 0;
};

}  // namespace

FoundModels findModels(std::span<const std::string> paths, bool fromHook,
                       const std::function<bool(const std::string&)>& isExcluded) {
  ModelFinder finder(fromHook, isExcluded);
  for (const std::string& path : paths) finder.addPath(path);
  return std::move(finder).take();
}

}  // namespace proglint
