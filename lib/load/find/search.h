#pragma once

#include <compare>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "load/file_tree.h"

namespace proglint {

/// A path that could not be checked.
struct PathFailure {
  std::string path;
  /// It names the path.
  std::string message;

  auto operator<=>(const PathFailure&) const = default;
};

struct FolderContents {
  /// Sorted; each starts with the folder's path.
  std::vector<std::string> programs;
  std::vector<PathFailure> failures;
  /// What may have been meant, where there is no program. Sorted too.
  std::vector<std::string> checkpoints;
  std::vector<std::string> archives;
};

/// The files at any depth of `folder` that are programs by their first bytes or by their name.
/// Links to files are followed, and links to folders only if nothing else leads to a program.
/// `isExcluded` is asked about each folder and file.
FolderContents findProgramsIn(const std::string& folder,
                              const std::function<bool(const std::string&)>& isExcluded = {});

/// The same for the members of an archive.
std::vector<std::string> findProgramsIn(const Archive& archive);

/// The existing paths that a pattern with `*`, `?` or `**` matches, sorted.
std::vector<std::string> expandPattern(const std::string& pattern);

/// By its name.
bool isCheckpoint(const std::filesystem::path& file);

/// `*.pdmodel`, `__model__`, `__model__.json`, or `X.json` beside `X.pdiparams`: whatever it holds,
/// Paddle will read it as a program.
bool isNamedAsProgram(const std::filesystem::path& file, FileTree tree = {});

/// By its name, or else by its first bytes.
bool isWeightsFile(const std::filesystem::path& file);

}  // namespace proglint
