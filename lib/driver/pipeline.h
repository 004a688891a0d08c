#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "driver/console.h"
#include "load/find/weights.h"
#include "report/file_report.h"
#include "semantics/facts.h"

namespace proglint {

/// What the flags say about each model.
struct ModelOptions {
  WeightsChoice weights;
  AnalysisOptions analysis;
};

/// A command's work on one program. It may run on any thread, and may throw UsageError.
using Examine = std::function<void(Facts&, FileReport&)>;

struct Batch {
  std::vector<FileReport> files;
  /// A path could not be read, or the command could not be applied to it. The console was told.
  bool usageFailed = false;
  /// The folders that were searched, as absolute paths.
  std::vector<std::string> folders;

  /// A run that only failed prints no report; one that accepts finding nothing prints an empty one.
  [[nodiscard]] bool hasReport() const { return !files.empty() || !usageFailed; }

  /// 2 if usage failed, else 1 if the findings fail the run, else 0.
  [[nodiscard]] int exitCode(const Totals& totals) const {
    if (usageFailed) return 2;
    return totals.failed ? 1 : 0;
  }
};

/// What `check` adds to a run.
struct Judging {
  /// They win over the config.
  SettingsLayer flags;
  /// Sees every report, also of a file that gave no program, before it gets its fingerprints.
  std::function<void(FileReport&)> finish;
};

/// Loads and examines each program, searching folders, on as many threads as `console.options`
/// allows. A file that gives no program is reported with that finding, and no file stops the
/// others. Throws UsageError for a bad config.
Batch examineFiles(std::span<const std::string> paths, const ModelOptions& options,
                   Console& console, const Examine& examine, const Judging& judging = {});

}  // namespace proglint
