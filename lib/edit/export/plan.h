#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace proglint {

struct ByteRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// A file to write: `bytes`, then the `ranges` of the file `source`.
struct PlannedFile {
  /// Relative to the export's folder.
  std::filesystem::path name;
  std::string bytes;
  std::filesystem::path source;
  std::vector<ByteRange> ranges;

  [[nodiscard]] std::int64_t size() const {
    auto total = static_cast<std::int64_t>(bytes.size());
    for (const ByteRange& range : ranges) total += range.end - range.begin;
    return total;
  }
};

/// What changes beside a program that is written.
struct CompanionFiles {
  std::vector<PlannedFile> written;
  /// Relative to the export's folder.
  std::vector<std::filesystem::path> removed;
};

}  // namespace proglint
