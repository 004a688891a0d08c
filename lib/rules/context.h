#pragma once

#include <fmt/format.h>

#include <concepts>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <functional>
#include <initializer_list>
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
  /// Sets the place to another file than the program's, and to its line if that is above 0.
  Finding& in(std::string path, std::int64_t line = 0);
  /// For a finding in another file: the op that fails, as a related place, with its layer.
  Finding& failsAt(const Op& op, std::string message);
  Finding& about(VarId var);
  Finding& about(std::string_view name);
  Finding& severity(Severity level);
  Finding& detail(std::string text);
  Finding& help(std::string text);
  Finding& related(const Op& op, std::string message);
  Finding& target(std::string name);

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

/// Rules or groups.
using RuleNames = std::initializer_list<std::string_view>;

/// What a rule reads and where it reports.
class RuleContext {
 public:
  RuleContext(Facts& known, const RuleSettings& chosen);

  /// Starts a finding of the running rule, at the rule's own severity.
  [[gnu::cold]] Finding report(std::string message);
  template <class First, class... Rest>
  [[gnu::cold]] Finding report(fmt::format_string<First, Rest...> format, First&& first,
                               Rest&&... rest) {
    return report(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...));
  }

  /// The running rule lacks the facts that it needs. `reason` completes "skipped: ...".
  void skip(std::string reason);
  /// The user gave it nothing to check against. That matters only where it is required.
  void idle(std::string reason);
  /// Skips it, and says so, if one of `causes` gave an error. Name only those that invalidate its
  /// facts: where the user hides such an error, the run fails for the check that was not made.
  bool holdBack(RuleNames causes, std::string_view reason);
  /// The same for errors that its findings may merely follow from: it runs on, and is held back
  /// only if it finds something.
  void doubt(RuleNames causes, std::string reason);

  /// Whether an earlier rule gave an error there, so that this one would only add a consequence.
  [[nodiscard]] bool hasErrorAt(const Op& op) const { return blamed_[op.id]; }
  [[nodiscard]] bool hasErrorFrom(RuleNames rules) const { return !failedAmong(rules).empty(); }
  [[nodiscard]] std::vector<const Diagnostic*> errorsFrom(RuleNames rules) const;

  /// Runs the rule's own check, or one that a command has for it.
  void run(const Rule& rule);
  void run(const Rule& rule, const std::function<void(RuleContext&)>& check);
  /// In the order of the rules.
  RuleResults takeResults() &&;

  Facts& facts;
  const Program& program;
  const RuleSettings& settings;

 private:
  [[nodiscard]] std::vector<std::string_view> failedAmong(RuleNames rules) const;

  const Rule* running_ = nullptr;
  SkippedRule doubt_;
  /// A deque, so that a Finding stays valid while others are reported.
  std::deque<Diagnostic> diagnostics_;
  std::vector<SkippedRule> skipped_;
  std::vector<SkippedRule> idle_;
  IdMap<OpId, bool> blamed_;
  std::vector<const Rule*> failedRules_;
};

/// Runs the wanted rules, and all others whose errors one of those may ask for, so that a rule
/// finds the same whatever else is wanted. The findings are sorted by place.
RuleResults runRules(Facts& facts, const RuleSettings& settings,
                     const std::function<bool(const Rule&)>& isWanted);

void sortByPlace(std::vector<Diagnostic>& diagnostics);

}  // namespace proglint
