#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "edit/fixes/change.h"
#include "rules/settings.h"
#include "semantics/facts.h"

namespace proglint {

/// Compares the errors of a fixed program with those of its input. It runs the rules that say
/// whether Paddle runs a program, whatever the user has disabled.
class SelfCheck {
 public:
  SelfCheck(Facts& input, const RuleSettings& settings);

  /// The rule of an error that can make what is needed seem unused, such as a misspelt name; or
  /// empty.
  [[nodiscard]] std::string_view ruleThatMisleads() const { return misleading_; }
  [[nodiscard]] bool structureIsSound() const { return structureIsSound_; }

  [[nodiscard]] std::vector<Diagnostic> newErrors(Facts& result,
                                                  std::span<const Change> changes) const;

 private:
  [[nodiscard]] std::vector<Diagnostic> errorsOf(Facts& facts) const;

  RuleSettings settings_;
  std::vector<Diagnostic> known_;
  std::string_view misleading_;
  bool structureIsSound_ = true;
};

}  // namespace proglint
