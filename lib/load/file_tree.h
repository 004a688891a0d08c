#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace proglint {

class Archive;

/// The files on disk, with the members of at most one archive among them as if it were a folder.
class FileTree {
 public:
  FileTree(const Archive* archive = nullptr) : archive_(archive) {}

  /// A regular file, or a link to one.
  [[nodiscard]] bool isFile(const std::filesystem::path& path) const;
  /// Its first `most` bytes. Throws UsageError.
  [[nodiscard]] std::string read(const std::filesystem::path& path, std::size_t most) const;
  /// Those directly in `folder`, which may be empty for the working folder; sorted.
  [[nodiscard]] std::vector<std::filesystem::path> filesIn(
      const std::filesystem::path& folder) const;

 private:
  const Archive* archive_;
};

}  // namespace proglint
