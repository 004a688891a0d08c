#pragma once

#include <string>
#include <vector>

#include "judge/batch.h"

namespace proglint {

/// What a command tells the judge.
struct Judging {
  /// The rules that it runs. Only these can be required of it.
  std::vector<const Rule*> rules;
  /// It runs every rule, so it can tell which suppressions and baseline entries are not needed.
  bool reviews = false;
  /// It runs in a hook, which sees only the files that have changed.
  bool fromHook = false;
  /// If not empty, the findings are accepted and written to this baseline.
  std::string newBaseline;
};

/// The one way from findings to a verdict. Applies each file's selection, severities, suppressions
/// and baseline, reports the checks that should have been made and were not, and adds up the rest.
/// Returns lines for standard error. Throws UsageError for a baseline that cannot be read or
/// written.
std::vector<std::string> judge(Batch& batch, const Judging& judging);

}  // namespace proglint
