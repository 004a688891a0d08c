#pragma once

#include <functional>
#include <span>
#include <vector>

#include "judge/batch.h"

namespace proglint {

// The findings of skipped-check, one for each reason. `rules` are those that the command runs.

/// Whether a finding is seen by the user and fails the run.
using FailsTheRun = std::function<bool(const Diagnostic&)>;

/// For required rules that were skipped, and for a required rule or group of which nothing ran.
std::vector<Diagnostic> unmetRequirements(const FileReport& file,
                                          std::span<const Rule* const> rules);

/// For rules that could fail the run, and were held back only by errors that do not.
std::vector<Diagnostic> checksBehindHiddenErrors(const FileReport& file, const FailsTheRun& fails);

bool hasFileError(const FileReport& file);

/// For the required rules, where a file gave no program and would pass all the same.
std::vector<Diagnostic> requirementsOfUnreadableFile(const FileReport& file,
                                                     std::span<const Rule* const> rules,
                                                     const FailsTheRun& fails);

}  // namespace proglint
