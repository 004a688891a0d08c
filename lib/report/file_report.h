#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/path_names.h"
#include "config/settings.h"
#include "ir/program.h"
#include "rules/diagnostic.h"
#include "semantics/roles.h"

namespace proglint {

struct Config;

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
  /// Findings that `check` left out: for each the index of its suppression, and how many the
  /// baseline had.
  std::vector<std::size_t> suppressedBy;
  std::size_t baselined = 0;

  /// `examineFiles` sets these before a command sees the report. `config` is null if there is none.
  PathNames names;
  std::shared_ptr<const Config> config;
  std::shared_ptr<const Settings> settings;
};

struct Totals {
  std::size_t files = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t notes = 0;
  std::size_t suppressed = 0;
  std::size_t baselined = 0;
  /// The run exits with 1.
  bool failed = false;
};

/// With no `failOn`, each file's own settings say what fails.
Totals addUp(std::span<const FileReport> files, std::optional<Severity> failOn);

/// "block 0, op 3: relu never reads its input Mask (net.py:41)", not yet escaped.
std::string describeInOneLine(const Diagnostic& diagnostic);

/// The same, then a line for each further place, the detail and the help; each made printable.
std::string describeInFull(const Diagnostic& diagnostic);

/// " (net.py:41)", or nothing.
std::string sourceNote(const Diagnostic& diagnostic);
std::string placeAndMessage(const Place& place, std::string_view message);

/// The line of a text program that a finding is about, or else 1.
std::int64_t lineInFile(const Diagnostic& diagnostic);

struct FileFinding {
  const FileReport* file;
  const Diagnostic* diagnostic;
};

/// For services that keep only the first findings.
std::vector<FileFinding> mostSevereFirst(std::span<const FileReport> files);

}  // namespace proglint
