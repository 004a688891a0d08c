#include "judge/selection.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "judge/fingerprints.h"
#include "judge/suppressions.h"
#include "rules/registry.h"

namespace proglint {
namespace {

Severity severityOf(const Rule* rule, Severity own, const Settings& settings) {
  const auto chosen = settings.severities.find(rule);
  return chosen == settings.severities.end() ? own : chosen->second;
}

void admit(FileReport& file, std::vector<Diagnostic> findings,
           const std::set<std::string_view>& blocking) {
  const Settings& settings = *file.policy.settings;
  if (!settings.off.empty()) {
    std::erase_if(findings, [&](const Diagnostic& found) {
      const auto off = settings.off.find(findRule(found.rule));
      return off != settings.off.end() &&
             (off->second == Settings::Off::Ignored || found.severity != Severity::Error ||
              !blocking.contains(found.rule));
    });
  }
  if (!settings.severities.empty()) {
    for (Diagnostic& found : findings)
      found.severity = severityOf(findRule(found.rule), found.severity, settings);
  }
  applySuppressions(file, findings);
  std::ranges::move(findings, std::back_inserter(file.diagnostics));
  assignFingerprints(file);
}

}  // namespace

void selectFindings(FileReport& file) {
  std::set<std::string_view> blocking;
  std::erase_if(file.skipped, [&](const SkippedRule& skipped) {
    return !file.policy.settings->isOn(*findRule(skipped.rule));
  });
  for (const SkippedRule& skipped : file.skipped) {
    if (couldFail(*findRule(skipped.rule), file))
      blocking.insert(skipped.causes.begin(), skipped.causes.end());
  }
  admit(file, std::exchange(file.diagnostics, {}), blocking);
}

void addFindings(FileReport& file, std::vector<Diagnostic> findings) {
  if (!findings.empty()) admit(file, std::move(findings), {});
}

bool couldFail(const Rule& rule, const FileReport& file) {
  const Settings& settings = *file.policy.settings;
  return settings.isOn(rule) && file.isFailedBy(severityOf(&rule, rule.severity, settings));
}

bool ruleHasRun(const Rule& rule, const FileReport& file) {
  return file.policy.settings->isOn(rule) &&
         std::ranges::count(file.skipped, rule.name, &SkippedRule::rule) == 0 &&
         std::ranges::count(file.idle, rule.name, &SkippedRule::rule) == 0;
}

}  // namespace proglint
