#include "judge/skipped_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "judge/selection.h"
#include "rules/registry.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

using RulesByReason = std::map<std::string, std::vector<std::string_view>>;

Diagnostic skippedCheck(std::string message, std::string help,
                        std::span<const std::string_view> rules, std::string reason) {
  return {.rule = "skipped-check",
          .message = std::move(message),
          .help = std::move(help),
          .data = {{"rules", std::vector<std::string>(rules.begin(), rules.end())},
                   {"reason", std::move(reason)}}};
}

void addRequired(const RulesByReason& byReason, std::vector<Diagnostic>& findings) {
  for (const auto& [reason, rules] : byReason) {
    findings.push_back(skippedCheck(
        fmt::format("{} {} required, but had to be skipped: {}", quotedList(rules),
                    rules.size() == 1 ? "is" : "are", reason),
        "supply what the check lacks, or do not require it for this file", rules, reason));
  }
}

/// A group may well have rules that do not apply, as no-kernel does not to a converter.
void addIfNoneRan(const RuleSelector& required, const FileReport& file,
                  std::span<const Rule* const> rules, RulesByReason& byReason) {
  std::vector<std::pair<std::string_view, std::string>> unmade;
  for (const Rule* rule : required.rules) {
    if (rule->check == nullptr || !contains(rules, rule)) continue;
    const auto idle = std::ranges::find(file.idle, rule->name, &SkippedRule::rule);
    if (!file.policy.settings->isOn(*rule)) {
      unmade.emplace_back(rule->name, "`ignore` turns the check off");
    } else if (idle != file.idle.end()) {
      unmade.emplace_back(rule->name, idle->reason);
    } else {
      return;
    }
  }
  for (const auto& [rule, reason] : unmade) {
    if (!contains(byReason[reason], rule)) byReason[reason].push_back(rule);
  }
}

}  // namespace

std::vector<Diagnostic> unmetRequirements(const FileReport& file,
                                          std::span<const Rule* const> rules) {
  const Settings& settings = *file.policy.settings;
  if (settings.required.empty()) return {};
  RulesByReason skipped;
  for (const SkippedRule& one : file.skipped) {
    if (settings.isRequired(*findRule(one.rule))) skipped[one.reason].push_back(one.rule);
  }
  RulesByReason unmade;
  for (const RuleSelector& required : settings.required)
    addIfNoneRan(required, file, rules, unmade);
  // Fingerprints count alike findings, and baselines hold those of the skipped rules first.
  std::vector<Diagnostic> findings;
  addRequired(skipped, findings);
  addRequired(unmade, findings);
  return findings;
}

std::vector<Diagnostic> checksBehindHiddenErrors(const FileReport& file, const FailsTheRun& fails) {
  std::map<std::vector<std::string_view>, std::vector<const SkippedRule*>> byCauses;
  for (const SkippedRule& one : file.skipped) {
    if (one.causes.empty()) continue;
    const Rule& rule = *findRule(one.rule);
    if (couldFail(rule, file) && !file.policy.settings->isRequired(rule))
      byCauses[one.causes].push_back(&one);
  }
  std::vector<Diagnostic> findings;
  for (const auto& entry : byCauses) {
    const std::vector<std::string_view>& causes = entry.first;
    if (std::ranges::any_of(file.diagnostics, [&](const Diagnostic& found) {
          return contains(causes, found.rule) && fails(found);
        })) {
      continue;
    }
    std::vector<std::string_view> rules;
    for (const SkippedRule* one : entry.second) {
      if (!contains(rules, one->rule)) rules.push_back(one->rule);
    }
    Diagnostic& found = findings.emplace_back(
        skippedCheck(fmt::format("{} could not be checked, because of a hidden error of {}",
                                 quotedList(rules), quotedList(causes)),
                     "correct that error; to accept a file that is only partly checked, suppress "
                     "this finding too",
                     rules, entry.second.front()->reason));
    found.detail =
        "The config, a flag or the baseline hides that error, and these rules cannot look for "
        "other faults until it is corrected.";
    found.data.emplace_back("hidden", std::vector<std::string>(causes.begin(), causes.end()));
  }
  return findings;
}

bool hasFileError(const FileReport& file) {
  return std::ranges::any_of(file.diagnostics, [](const Diagnostic& found) {
    return findRule(found.rule)->group == Group::File;
  });
}

std::vector<Diagnostic> requirementsOfUnreadableFile(const FileReport& file,
                                                     std::span<const Rule* const> rules,
                                                     const FailsTheRun& fails) {
  if (std::ranges::any_of(file.diagnostics, fails)) return {};
  RulesByReason unmade;
  for (const Rule* rule : rules) {
    if (rule->check != nullptr && rule->group != Group::File &&
        file.policy.settings->isRequired(*rule)) {
      unmade["the file could not be read as a program"].push_back(rule->name);
    }
  }
  std::vector<Diagnostic> findings;
  addRequired(unmade, findings);
  return findings;
}

}  // namespace proglint
