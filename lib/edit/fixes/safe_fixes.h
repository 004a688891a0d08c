#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/flow/unused_inputs.h"
#include "config/file_policy.h"
#include "semantics/facts.h"

namespace proglint {

/// Decides what the fixes may touch. `fix` removes what this lists, and `check` asks it what is
/// fixable. It is made for the input, and can then be asked about each edited version.
class SafeFixes {
 public:
  /// `findings` are the input's before they are judged: at least its errors, and the findings of
  /// the rules that `needsFindingsOf`. `settings` must outlive this.
  SafeFixes(Facts& input, std::span<const Diagnostic> findings, const FilePolicy& policy,
            const Settings& settings);

  static bool needsFindingsOf(const Rule& rule);

  /// The rule of an error that keeps every op, feed and parameter in place; or empty.
  [[nodiscard]] std::string_view ruleThatMisleads() const { return misleading_; }

  [[nodiscard]] bool stripsCallStacks() const;
  [[nodiscard]] std::vector<const UnusedInput*> inputs(Facts& facts) const;
  [[nodiscard]] std::vector<OpId> deadOps(Facts& facts) const;
  /// The unused parameters that the user does not keep, and those of them that can go.
  [[nodiscard]] std::vector<VarId> unwantedParameters(Facts& facts) const;
  [[nodiscard]] std::vector<VarId> parameters(Facts& facts) const;
  [[nodiscard]] std::vector<VarId> variables(Facts& facts) const;

  /// Whether a suppression covers a finding of `rule` at that op and about that variable.
  [[nodiscard]] bool isSuppressed(std::string_view rule, std::string_view opType,
                                  std::string_view variable) const;
  [[nodiscard]] bool isOn(std::string_view rule) const;

 private:
  const Settings& settings_;
  /// Those for this file.
  std::vector<const Suppression*> suppressions_;
  std::string_view misleading_;
  bool structureIsBroken_;
  /// One finding names them all, so a suppression of it keeps them all.
  std::set<std::string, std::less<>> keptNames_;
  bool keepsTrainingOps_ = false;
};

}  // namespace proglint
