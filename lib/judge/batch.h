#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/file_policy.h"
#include "ir/program.h"
#include "rules/diagnostic.h"
#include "semantics/roles.h"

namespace proglint {

/// All that a command has to say about one file. It outlives the program.
struct FileReport {
  std::string path;
  FilePolicy policy;
  /// Nothing for a file that gave no program.
  std::optional<Format> format;
  std::optional<ProgramKind> kind;
  /// With `--job`.
  std::optional<std::int64_t> rank;
  /// The command's own part, if that format was asked for: whole lines of text, and members for
  /// the file's JSON object.
  std::string text;
  std::string json;
  /// Set by `check`.
  std::optional<std::size_t> variablesFreed;

  /// As the rules gave them until the batch is judged, and then as the user sees them.
  std::vector<Diagnostic> diagnostics;
  std::vector<SkippedRule> skipped;
  std::vector<SkippedRule> idle;
  /// The findings that were left out: for each the index of its suppression, and how many the
  /// baseline had.
  std::vector<std::size_t> suppressedBy;
  std::size_t baselined = 0;

  void take(RuleResults results) {
    diagnostics = std::move(results.diagnostics);
    skipped = std::move(results.skipped);
    idle = std::move(results.idle);
  }

  [[nodiscard]] bool isFailedBy(Severity severity) const {
    return severity >= policy.settings->failOn;
  }
};

/// A path that could not be read, or that the command could not be applied to.
struct UncheckedPath {
  std::string path;
  /// As in PathNames.
  std::string inRepository;
  std::string message;
};

struct Totals {
  std::size_t files = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t notes = 0;
  std::size_t suppressed = 0;
  std::size_t baselined = 0;
  /// A finding fails the run.
  bool failed = false;
};

/// The files of one run.
struct Batch {
  std::vector<FileReport> files;
  std::vector<UncheckedPath> unchecked;
  /// The folders that were searched, as absolute paths.
  std::vector<std::string> folders;
  /// The report on the job that the files make, if that format was asked for: whole lines of text,
  /// and a JSON object.
  std::string jobText;
  std::string jobJson;
  /// Set by `judge`.
  Totals totals;

  [[nodiscard]] int exitCode() const {
    if (!unchecked.empty()) return 2;
    return totals.failed ? 1 : 0;
  }
};

}  // namespace proglint
