#pragma once

#include <span>
#include <vector>

#include "edit/fixes/change.h"
#include "rules/settings.h"
#include "semantics/facts.h"

namespace proglint {

/// Compares the errors of a fixed program with those of its input. It runs the rules that say
/// whether Paddle runs a program, whatever the user has disabled.
class SelfCheck {
 public:
  SelfCheck(Facts& input, RuleSettings settings);

  /// Those of the input: its errors, and what else SafeFixes needs.
  [[nodiscard]] std::span<const Diagnostic> findings() const { return known_; }
  [[nodiscard]] bool hadErrors() const;

  [[nodiscard]] std::vector<Diagnostic> allErrors(Facts& result) const;
  [[nodiscard]] std::vector<Diagnostic> newErrors(Facts& result,
                                                  std::span<const Change> changes) const;

  /// The input's errors that a conversion would hide, or could not get past.
  [[nodiscard]] std::vector<Diagnostic> errorsAgainstConverting() const;
  /// Ops and variables have other names there, so only what the input's rules tolerate stays.
  [[nodiscard]] std::vector<Diagnostic> errorsOfConversion(Facts& result) const;

 private:
  RuleSettings settings_;
  std::vector<Diagnostic> known_;
  /// PIR's persistable `data` ops.
  std::vector<Place> storedInputs_;
};

}  // namespace proglint
