#pragma once

#include <string>
#include <vector>

#include "cli/common_options.h"

namespace proglint {

/// The reports of `check`: `--format` for standard output, and each `--report FORMAT=FILE`.
class CheckReports {
 public:
  void addTo(std::vector<Option>& options);

  /// Call it after parsing and before the work. Throws UsageError for a bad `--report`.
  void prepare();

  [[nodiscard]] bool wants(std::string_view format) const;
  [[nodiscard]] Style style(const Console& console) const { return output_.style(console); }

  /// Returns the exit code, which is 2 if a file cannot be written.
  int write(const Batch& batch, Console& console) const;

 private:
  struct Destination {
    std::string format;
    std::string file;
  };

  OutputFlags output_;
  std::vector<std::string> requests_;
  std::vector<Destination> destinations_;
};

}  // namespace proglint
