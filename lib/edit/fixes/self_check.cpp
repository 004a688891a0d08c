#include "edit/fixes/self_check.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "edit/fixes/safe_fixes.h"
#include "ops/traits.h"
#include "rules/context.h"
#include "rules/registry.h"
#include "semantics/parameters.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// The weights are copied record by record and not judged again. A policy may be the very reason
/// for a rename, and targets are asked apart.
bool judgesFixes(const Rule& rule) {
  return rule.severity == Severity::Error && rule.group != Group::Weights &&
         rule.group < Group::Memory;
}

}  // namespace

SelfCheck::SelfCheck(Facts& input, RuleSettings settings) : settings_(std::move(settings)) {
  known_ = runRules(input, settings_, [](const Rule& rule) {
             return judgesFixes(rule) || SafeFixes::needsFindingsOf(rule);
           }).diagnostics;
  for (const Parameter& stored : input.get<Parameters>().all) {
    if (stored.op && input.program[stored.op].is(Trait::Feed))
      storedInputs_.push_back(placeOf(input.program[stored.op]));
  }
}

std::vector<Diagnostic> SelfCheck::errorsAgainstConverting() const {
  std::vector<Diagnostic> errors;
  for (const Diagnostic& found : known_) {
    // The converter itself names the ops that it does not know, and a ProgramDesc has only one
    // kind of parameter.
    const bool isStoredInput =
        found.rule == "bad-interface" && contains(storedInputs_, found.place);
    if (found.severity == Severity::Error && findRule(found.rule)->group <= Group::Flow &&
        found.rule != "unknown-op" && !isStoredInput) {
      errors.push_back(found);
    }
  }
  return errors;
}

std::vector<Diagnostic> SelfCheck::allErrors(Facts& result) const {
  std::vector<Diagnostic> errors = runRules(result, settings_, judgesFixes).diagnostics;
  std::erase_if(errors, [](const Diagnostic& found) { return found.severity != Severity::Error; });
  return errors;
}

bool SelfCheck::hadErrors() const {
  return std::ranges::find(known_, Severity::Error, &Diagnostic::severity) != known_.end();
}

std::vector<Diagnostic> SelfCheck::errorsOfConversion(Facts& result) const {
  std::vector<Diagnostic> errors = allErrors(result);
  std::erase_if(errors, [&](const Diagnostic& found) {
    return findRule(found.rule)->group > Group::Flow &&
           std::ranges::find(known_, found.rule, &Diagnostic::rule) != known_.end();
  });
  return errors;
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
  for (const Diagnostic& error : allErrors(result)) {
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
