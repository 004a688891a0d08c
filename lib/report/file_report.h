#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/roles.h"
#include "ir/program.h"
#include "rules/diagnostic.h"

namespace proglint {

/// All that a command has to say about one file. It outlives the program.
struct FileReport {
  std::string path;
  /// Nothing for a file that gave no program.
  std::optional<Format> format;
  std::optional<ProgramKind> kind;
  /// The command's own part, if that format was asked for: whole lines of text, and members for
  /// the file's JSON object.
  std::string text;
  std::string json;
  std::vector<Diagnostic> diagnostics;
  std::vector<SkippedRule> skipped;
  /// Set by `check`.
  std::optional<std::size_t> variablesFreed;
};

struct Totals {
  std::size_t files = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t notes = 0;
  /// The run exits with 1.
  bool failed = false;
};

Totals addUp(std::span<const FileReport> files, Severity failOn);

}  // namespace proglint
