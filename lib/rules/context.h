#pragma once

#include <fmt/format.h>

#include <concepts>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/rule.h"
#include "rules/settings.h"
#include "semantics/facts.h"

namespace proglint {

Place placeOf(const Op& op);

/// Fills in a finding, one call at a time.
class Finding {
 public:
  Finding(const Program& program, Diagnostic& diagnostic)
      : program_(program), diagnostic_(diagnostic) {}

  /// Sets the place, the op type and the user's Python line.
  Finding& at(const Op& op);
  Finding& at(BlockId block);
  Finding& about(VarId var);
  Finding& about(std::string_view name);
  Finding& severity(Severity level);
  Finding& detail(std::string text);
  Finding& help(std::string text);
  Finding& related(const Op& op, std::string message);
  Finding& target(std::string name);
  Finding& fixable(bool can = true);

  /// `key` must be a literal.
  Finding& data(std::string_view key, Datum value);
  Finding& data(std::string_view key, std::string_view text);
  Finding& data(std::string_view key, const std::string& text);
  Finding& data(std::string_view key, const char* text);
  Finding& data(std::string_view key, std::span<const std::string_view> texts);
  /// Null for nothing.
  Finding& data(std::string_view key, std::optional<std::int64_t> number);
  template <std::integral Integer>
  Finding& data(std::string_view key, Integer number) {
    if constexpr (std::same_as<Integer, bool>) return data(key, Datum(number));
    return data(key, Datum(static_cast<std::int64_t>(number)));
  }

 private:
  const Program& program_;
  Diagnostic& diagnostic_;
};

struct RuleResults {
  /// By place, then in the order of the rules.
  std::vector<Diagnostic> diagnostics;
  std::vector<SkippedRule> skipped;
};

/// What a rule reads and where it reports.
class RuleContext {
 public:
  RuleContext(Facts& known, const RuleSettings& chosen);

  /// Starts a finding of the running rule, at the rule's own severity.
  Finding report(std::string message);
  template <class First, class... Rest>
  Finding report(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest) {
    return report(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...));
  }

  /// The running rule lacks the facts that it needs. `reason` completes "skipped: ...".
  void skip(std::string reason);
  /// Skips the running rule, and says so, if a rule of the structure group gave an error.
  [[nodiscard]] bool skipIfStructureIsBroken();

  /// Whether an earlier rule gave an error there, so that this one would only add a consequence.
  [[nodiscard]] bool hasErrorAt(const Op& op) const { return blamed_[op.id]; }
  [[nodiscard]] bool hasErrorIn(Group group) const;
  [[nodiscard]] bool hasErrorFrom(std::string_view rule) const;

  void run(const Rule& rule);
  RuleResults takeResults() &&;

  Facts& facts;
  const Program& program;
  const RuleSettings& settings;

 private:
  const Rule* running_ = nullptr;
  /// A deque, so that a Finding stays valid while others are reported.
  std::deque<Diagnostic> diagnostics_;
  std::vector<SkippedRule> skipped_;
  IdMap<OpId, bool> blamed_;
  std::vector<const Rule*> failedRules_;
};

/// Runs every rule that is not disabled.
RuleResults runRules(Facts& facts, const RuleSettings& settings);

}  // namespace proglint
