#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/facts.h"
#include "driver/console.h"
#include "report/file_report.h"

namespace proglint {

/// A command's work on one program. It may run on any thread, and may throw UsageError.
using Examine = std::function<void(Facts&, FileReport&)>;

struct Batch {
  std::vector<FileReport> files;
  /// A path could not be read, or the command could not be applied to it. The console was told.
  bool usageFailed = false;

  /// 2 if usage failed, else 1 if the findings fail the run, else 0.
  [[nodiscard]] int exitCode(const Totals& totals) const {
    if (usageFailed) return 2;
    return totals.failed ? 1 : 0;
  }
};

/// Loads and examines each program. A file that gives none is reported with that finding, and no
/// file stops the others.
Batch examineFiles(std::span<const std::string> paths, const AnalysisOptions& options,
                   Console& console, const Examine& examine);

}  // namespace proglint
