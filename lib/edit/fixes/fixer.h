#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/parallel/fusion.h"
#include "config/file_policy.h"
#include "edit/fixes/change.h"
#include "edit/fixes/renames.h"
#include "edit/source_program.h"
#include "semantics/facts.h"

namespace proglint {

struct FixOptions {
  /// What its suppressions cover stays, and so does what the rules that are off would find.
  FilePolicy policy;
  bool removeUnusedFeeds = false;
  bool inferenceMode = false;
  std::vector<Rename> renames;
  /// The new outputs, as variables or layers; empty to keep them.
  std::vector<std::string> outputs;
  InputShapes shapes;
  /// How gradients are grouped, if they are to be fused.
  std::optional<parallel::FusionSizes> fusion;
  /// The result is rewritten for these, and must pass their rules.
  std::vector<std::shared_ptr<const Target>> targets;
  /// What PIR is converted for; null for the oldest.
  const Release* release = nullptr;
  /// By default the input's.
  std::optional<Format> format;
  /// Completes "unused parameters stay: ...". Empty if they may go.
  std::string whyParametersStay;
};

using NewNames = std::map<std::string, std::string, std::less<>>;

struct FixedProgram {
  std::string bytes;
  Format format = Format::Protobuf;
  /// By kind, then by place.
  std::vector<Change> changes;
  /// What was left undone or was lost, and why.
  std::vector<std::string> notes;
  /// The parameters that are left: the input's name of each, and its name now.
  NewNames parameters;
  /// Why it must not be written: the errors that the result has and the input has not, those of the
  /// targets, or those that keep PIR from being converted.
  std::vector<Diagnostic> errors;
  std::vector<Refusal> refusals;
  /// What the targets still doubt.
  std::vector<Diagnostic> targetWarnings;
};

/// Fixes until nothing is left to fix, and checks the result. `facts` are those of `source`.
/// Throws UsageError.
FixedProgram fixProgram(const SourceProgram& source, Facts& facts, const FixOptions& options);

}  // namespace proglint
