#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "config/baseline.h"
#include "judge/batch.h"

namespace proglint {

/// The baselines of a run. Each is read when a file first needs it, which may throw UsageError.
class Baselines {
 public:
  bool accepts(const FileReport& file, const Diagnostic& found);
  /// Removes the findings that the file's baseline accepts.
  void apply(FileReport& file);
  /// Adds a message for each baseline with entries that those files no longer need.
  void review(std::vector<std::string>& messages) const;

 private:
  struct Content {
    explicit Content(const std::string& file);
    void countFixed(const FileReport& file);

    std::unordered_map<std::string, Severity> accepted;
    std::unordered_map<std::string, std::vector<BaselineEntry>> byPath;
    std::size_t fixed = 0;
  };

  /// Null if it has none.
  Content* baselineOf(const FileReport& file);

  std::map<std::string, Content> byFile_;
};

/// Writes the batch's findings to `file`, removes them from the batch, and returns a message.
/// Throws UsageError, and leaves `file` as it was, if that would replace anything but a baseline or
/// if a path was not read.
std::string writeBaseline(const std::string& file, Batch& batch);

}  // namespace proglint
