#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace proglint {

class Archive;

/// The bytes [begin, end) of a file.
struct FilePart {
  std::filesystem::path file;
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// A file to write: `bytes`, then the `parts`.
struct PlannedFile {
  /// Relative to the export's folder.
  std::filesystem::path name;
  /// The file that it came from, whose permissions it gets; empty for standard input.
  std::filesystem::path origin;
  std::string bytes;
  std::vector<FilePart> parts;
  /// What holds the parts, if they are not on disk.
  const Archive* archive = nullptr;

  [[nodiscard]] std::int64_t size() const {
    auto total = static_cast<std::int64_t>(bytes.size());
    for (const FilePart& part : parts) total += part.end - part.begin;
    return total;
  }
};

/// What changes beside a program that is written.
struct CompanionFiles {
  std::vector<PlannedFile> written;
  /// Relative to the export's folder.
  std::vector<std::filesystem::path> removed;
  /// New files for the folder around the export's. They replace nothing, and are written last.
  std::vector<PlannedFile> above;
};

}  // namespace proglint
