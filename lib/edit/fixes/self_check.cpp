#include "edit/fixes/self_check.h"

#include <map>
#include <tuple>

#include "rules/context.h"
#include "rules/registry.h"

namespace proglint {
namespace {

/// The weights are copied record by record and not judged again. A policy may be the very reason
/// for a rename, and no fix adds an op that a target could lack.
bool judgesFixes(const Rule& rule) {
  return rule.severity == Severity::Error && rule.group != Group::Weights &&
         rule.group != Group::Policy && rule.group != Group::Target;
}

bool breaksDataFlow(const Rule& rule) {
  return rule.group <= Group::Structure || rule.group == Group::Flow || rule.name == "missing-slot";
}

}  // namespace

SelfCheck::SelfCheck(Facts& input, const RuleSettings& settings)
    : settings_{.customOps = settings.customOps} {
  for (const Rule* rule : allRules()) {
    if (!judgesFixes(*rule)) settings_.disabled.push_back(rule);
  }
  known_ = errorsOf(input);
  for (const Diagnostic& error : known_) {
    const Rule& rule = *findRule(error.rule);
    if (misleading_.empty() && breaksDataFlow(rule)) misleading_ = rule.name;
    if (rule.group <= Group::Structure) structureIsSound_ = false;
  }
}

std::vector<Diagnostic> SelfCheck::errorsOf(Facts& facts) const {
  std::vector<Diagnostic> found = runRules(facts, settings_).diagnostics;
  std::erase_if(found, [](const Diagnostic& one) { return one.severity != Severity::Error; });
  return found;
}

std::vector<Diagnostic> SelfCheck::newErrors(Facts& result, std::span<const Change> changes) const {
  std::map<std::string_view, std::string_view> oldNames;
  for (const Change& change : changes) {
    if (change.kind == FixKind::Rename) oldNames[change.newName] = change.variable;
  }
  // Places shift as ops go, so errors are told apart by what they are about.
  using Subject = std::tuple<std::string_view, std::string_view, std::string_view>;
  std::map<Subject, std::size_t> allowed;
  for (const Diagnostic& error : known_) ++allowed[{error.rule, error.opType, error.variable}];
  std::vector<Diagnostic> fresh;
  for (const Diagnostic& error : errorsOf(result)) {
    const auto renamed = oldNames.find(error.variable);
    const std::string_view name =
        renamed == oldNames.end() ? std::string_view(error.variable) : renamed->second;
    const auto entry = allowed.find({error.rule, error.opType, name});
    if (entry != allowed.end() && entry->second > 0) {
      --entry->second;
    } else {
      fresh.push_back(error);
    }
  }
  return fresh;
}

}  // namespace proglint
