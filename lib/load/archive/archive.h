#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "load/load_error.h"

namespace proglint {

// docs/limits.md states these for users.
inline constexpr std::size_t kMaxArchiveBytes = (std::size_t{1} << 31U) - 1;
inline constexpr std::size_t kMaxArchiveMembers = 100'000;

/// The files of a tar, gzipped tar or zip, in memory. Each goes by the archive's path followed by
/// its own: `det.tar/det/inference.json`.
class Archive {
 public:
  using Members = std::map<std::string, std::string>;

  explicit Archive(const std::filesystem::path& file);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Without what macOS adds. After a failure, those that were met before it.
  [[nodiscard]] const Members& members() const { return members_; }
  /// Null if there is no such member.
  [[nodiscard]] const std::string* find(const std::filesystem::path& member) const;
  /// Of the members and their names.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Why it is refused: it is damaged, past a limit, or has a link or a path that leads out of it.
  [[nodiscard]] const std::optional<LoadError>& failure() const { return failure_; }

 private:
  class Reader;

  std::filesystem::path path_;
  Members members_;
  std::size_t bytes_ = 0;
  std::optional<LoadError> failure_;
};

bool isNamedAsArchive(const std::filesystem::path& file);

/// The archive that `path` is, or leads through. It is told by its content, unless its name
/// promises a program.
std::optional<std::filesystem::path> archiveAround(const std::filesystem::path& path);

}  // namespace proglint
