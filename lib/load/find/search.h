#pragma once

#include <compare>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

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
};

/// The files at any depth of `folder` that are programs by their first bytes or by their name.
/// Links to files are followed and links to folders are not. `isExcluded` is asked about each
/// folder and file.
FolderContents findProgramsIn(const std::string& folder,
                              const std::function<bool(const std::string&)>& isExcluded = {});

/// `*.pdmodel`, `__model__`, or `X.json` beside `X.pdiparams`: whatever it holds, Paddle will read
/// it as a program.
bool isNamedAsProgram(const std::filesystem::path& file);

/// By its name, or else by its first bytes.
bool isWeightsFile(const std::filesystem::path& file);

}  // namespace proglint
