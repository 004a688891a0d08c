#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace proglint::testing {

/// A file of the repository: "testdata/samples/mlp.pbtxt".
std::string sourcePath(std::string_view relative);

/// A file of the published programs and Paddle's answers, which lie beside the repository.
std::string sharedPath(std::string_view relative);

/// For tests tagged [shared]: false, after saying so, when that folder is absent.
bool sharedIsPresent();

/// The rows of a table of that folder, without its header.
std::vector<std::vector<std::string>> sharedTable(std::string_view relative);

/// A folder that is removed with this object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] std::string path(std::string_view relative = "") const;
  /// Creates the file and its folders, and returns its path.
  std::string write(std::string_view relative, std::string_view content);

 private:
  std::filesystem::path root_;
};

}  // namespace proglint::testing
