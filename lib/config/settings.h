#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rules/settings.h"
#include "semantics/options.h"

namespace proglint {

/// All that the config and the flags say about one path.
struct Settings {
  RuleSettings rules;
  /// Rules that must not be skipped.
  std::vector<const Rule*> required;
  std::map<const Rule*, Severity> severities;
  Severity failOn = Severity::Error;
  const Release* release = nullptr;
  /// Empty for none.
  std::string baselineFile;

  /// For `proglint memory`. The budget is as the user wrote it ("64MiB"), or empty.
  InputShapes shapes;
  std::optional<std::int64_t> batch;
  std::string budget;
};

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

/// What one source says: the top of a config, one of its overrides, or the flags. What it leaves
/// out stays as it was.
struct SettingsLayer {
  std::optional<std::vector<RuleSelector>> select;
  std::vector<RuleSelector> extendSelect;
  std::vector<RuleSelector> ignore;
  std::optional<std::vector<RuleSelector>> require;
  std::vector<std::pair<RuleSelector, Severity>> severities;
  std::optional<Severity> failOn;
  const Release* release = nullptr;
  std::optional<std::string> baselineFile;
  std::optional<std::vector<std::string>> customOps;
  std::optional<std::vector<std::string>> deniedOps;
  std::optional<std::vector<std::string>> targets;
  std::shared_ptr<const SavedInterface> savedInterface;
  std::optional<InputShapes> shapes;
  std::optional<std::int64_t> batch;
  std::optional<std::string> budget;

  void applyTo(Settings& settings) const;
};

}  // namespace proglint
