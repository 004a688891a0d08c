#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <memory>
#include "rules/rule.h"
#include "rules/settings.h"
#include "semantics/options.h"

namespace proglint {

/// A rule, a group or `all`.
struct RuleSelector {
  /// From wide to narrow.
  enum class Reach : std::uint8_t { All, Group, Rule };

  /// Throws UsageError, with a suggestion.
  explicit RuleSelector(std::string_view name);

  /// Without the rules that keep an unchecked file from passing, unless it names them.
  [[nodiscard]] std::vector<const Rule*> silenceable() const;

  Reach reach = Reach::Rule;
  std::vector<const Rule*> rules;
};

/// All that the config and the flags say about one path.
struct Settings {
  /// Why a rule is off: `select` left it out, or `ignore` named it.
  enum class Off : std::uint8_t { Unselected, Ignored };

  [[nodiscard]] bool isOn(const Rule& rule) const { return !off.contains(&rule); }
  [[nodiscard]] bool isRequired(const Rule& rule) const;

  RuleSettings rules;
  std::map<const Rule*, Off> off;
  std::vector<RuleSelector> required;
  std::map<const Rule*, Severity> severities;
  Severity failOn = Severity::Error;
  const Release* release = nullptr;
  /// Empty for none.
  std::string baselineFile;
  InputShapes shapes;
  std::optional<std::int64_t> batch;
  std::optional<std::int64_t> maxIterations;
  std::optional<std::int64_t> maxDim;
  std::optional<std::int64_t> budget;
  std::optional<BudgetFigure> budgetFor;
};

/// What one source says: the top of a config, one of its overrides, or the flags. What it leaves
/// out stays as it was.
struct SettingsLayer {
  std::optional<std::vector<RuleSelector>> select;
  std::vector<RuleSelector> extendSelect;
  std::vector<RuleSelector> ignore;
  std::optional<std::vector<RuleSelector>> require;
  /// The rules that a command is run for. `select` does not turn them off.
  std::vector<const Rule*> implied;
  std::vector<std::pair<RuleSelector, Severity>> severities;
  std::optional<Severity> failOn;
  const Release* release = nullptr;
  std::optional<std::string> baselineFile;
  std::optional<std::vector<std::string>> customOps;
  std::optional<std::vector<std::string>> deniedOps;
  std::optional<std::vector<std::shared_ptr<const Target>>> targets;
  std::shared_ptr<const SavedInterface> savedInterface;
  std::optional<InputShapes> shapes;
  std::optional<std::int64_t> batch;
  std::optional<std::int64_t> maxIterations;
  std::optional<std::int64_t> maxDim;
  std::optional<std::int64_t> budget;
  std::optional<BudgetFigure> budgetFor;

  void applyTo(Settings& settings) const;
};

}  // namespace proglint
