#include "config/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "rules/registry.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

void reportSkippedChecks(const Settings& settings, std::span<const SkippedRule> skipped,
                         std::vector<Diagnostic>& diagnostics) {
  std::map<std::string_view, std::vector<std::string_view>> byReason;
  for (const auto& [rule, reason] : skipped) {
    if (contains(settings.required, findRule(rule))) byReason[reason].push_back(rule);
  }
  for (const auto& [reason, rules] : byReason) {
    diagnostics.push_back(
        {.rule = "skipped-check",
         .message = fmt::format("{} {} required, but had to be skipped: {}", quotedList(rules),
                                rules.size() == 1 ? "is" : "are", reason),
         .help = "supply what the check lacks, or do not require it for this file",
         .data = {{"rules", std::vector<std::string>(rules.begin(), rules.end())},
                  {"reason", std::string(reason)}}});
  }
}

}  // namespace

void applyPolicy(const Settings& settings, std::span<const SkippedRule> skipped,
                 std::vector<Diagnostic>& diagnostics) {
  if (!settings.required.empty()) reportSkippedChecks(settings, skipped, diagnostics);
  for (const Rule* rule : settings.rules.disabled) {
    // The others have not run; these come from the loader or from here.
    if (rule->check != nullptr && rule->group != Group::File) continue;
    std::erase_if(diagnostics, [&](const Diagnostic& found) { return found.rule == rule->name; });
  }
  if (settings.severities.empty()) return;
  for (Diagnostic& found : diagnostics) {
    const auto chosen = settings.severities.find(findRule(found.rule));
    if (chosen != settings.severities.end()) found.severity = chosen->second;
  }
}

bool ruleHasRun(const Rule& rule, const Settings& settings, std::span<const SkippedRule> skipped) {
  const RuleSettings& given = settings.rules;
  if (rule.group == Group::Target && given.targets.empty()) return false;
  if (rule.name == "interface-changed" && !given.savedInterface) return false;
  return !contains(given.disabled, &rule) &&
         std::ranges::find(skipped, rule.name, &SkippedRule::rule) == skipped.end();
}

}  // namespace proglint
