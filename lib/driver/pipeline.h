#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "config/workspace.h"
#include "driver/console.h"
#include "judge/judge.h"
#include "load/find/weights.h"
#include "semantics/facts.h"

namespace proglint {

/// What the flags say about each model.
struct ModelOptions {
  WeightsChoice weights;
  AnalysisOptions analysis;
  /// They win over the config.
  SettingsLayer settings;
  /// A shape in the config applies only to the models that have such an input.
  bool shapesAreShared = false;
};

/// A command's work on one program. It may run on any thread, and may throw UsageError.
using Examine = std::function<void(Facts&, FileReport&)>;

/// The options for a file: the flags', and the settings' where the flags say nothing.
AnalysisOptions analysisOptionsFor(AnalysisOptions flags, const Settings& settings);

/// Records a path that could not be checked, and tells the console.
void addUnchecked(Batch& batch, const std::string& path, std::string message,
                  const Workspace& workspace, const Console& console);

/// Judges the batch, and tells the console what the judge has to say.
void conclude(Batch& batch, Judging judging, const Console& console);

/// All of examineFiles but the judging, for a command that has findings to add first.
Batch gatherFiles(std::span<const std::string> paths, const ModelOptions& options, Console& console,
                  const Examine& examine);

/// Loads, examines and judges each model, searching folders, on as many threads as
/// `console.options` allows. A file that gives no program is reported with that finding, and no
/// file stops the others. Throws UsageError for a bad config or baseline.
Batch examineFiles(std::span<const std::string> paths, const ModelOptions& options,
                   Console& console, const Examine& examine, const Judging& judging = {});

}  // namespace proglint
