#include "edit/fixes/self_check.h"

#include <map>
#include <tuple>

#include <utility>
#include "edit/fixes/safe_fixes.h"
#include "rules/context.h"

namespace proglint {
namespace {

/// The weights are copied record by record and not judged again. A policy may be the very reason
/// for a rename, and no fix adds memory, or an op that a target could lack.
bool judgesFixes(const Rule& rule) {
  return rule.severity == Severity::Error && rule.group != Group::Weights &&
         rule.group < Group::Memory;
}

}  // namespace

SelfCheck::SelfCheck(Facts& input, RuleSettings settings) : settings_(std::move(settings)) {
  known_ = runRules(input, settings_, [](const Rule& rule) {
             return judgesFixes(rule) || SafeFixes::needsFindingsOf(rule);
           }).diagnostics;
}

std::vector<Diagnostic> SelfCheck::newErrors(Facts& result, std::span<const Change> changes) const {
  std::map<std::string_view, std::string_view> oldNames;
  for (const Change& change : changes) {
    if (change.kind == FixKind::Rename) oldNames[change.newName] = change.variable;
  }
  // Places shift as ops go, so errors are told apart by what they are about.
  using Subject = std::tuple<std::string_view, std::string_view, std::string_view>;
  std::map<Subject, std::size_t> allowed;
  for (const Diagnostic& error : known_) {
    if (error.severity == Severity::Error) ++allowed[{error.rule, error.opType, error.variable}];
  }
  std::vector<Diagnostic> fresh;
  for (const Diagnostic& error : runRules(result, settings_, judgesFixes).diagnostics) {
    if (error.severity != Severity::Error) continue;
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
