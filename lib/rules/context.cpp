#include "rules/context.h"

#include <algorithm>
#include <iterator>

#include "rules/registry.h"

namespace proglint {
namespace {

/// The errors of the other rules bear on no later one. So those rules, which read the weights or
/// other files, need not run when they are off.
bool mayHoldBackOthers(const Rule& rule) {
  return rule.severity == Severity::Error &&
         (rule.group < Group::Weights || rule.group == Group::Target);
}

}  // namespace

RuleContext::RuleContext(Facts& known, const RuleSettings& chosen)
    : facts(known), program(known.program), settings(chosen), blamed_(program.ops.size()) {}

Finding RuleContext::report(std::string message) {
  diagnostics_.push_back(
      {.rule = running_->name, .severity = running_->severity, .message = std::move(message)});
  return {program, diagnostics_.back()};
}

void RuleContext::skip(std::string reason) {
  skipped_.push_back({running_->name, std::move(reason)});
}

void RuleContext::idle(std::string reason) {
  if (!idle_.empty() && idle_.back().rule == running_->name) return;
  idle_.push_back({running_->name, std::move(reason)});
}

bool RuleContext::holdBack(RuleNames causes, std::string_view reason) {
  std::vector<std::string_view> failed = failedAmong(causes);
  if (failed.empty()) return false;
  skipped_.push_back({running_->name, std::string(reason), std::move(failed)});
  return true;
}

void RuleContext::doubt(RuleNames causes, std::string reason) {
  doubt_ = {running_->name, std::move(reason), failedAmong(causes)};
}

std::vector<std::string_view> RuleContext::failedAmong(RuleNames rules) const {
  std::vector<std::string_view> names;
  for (const Rule* rule : failedRules_) {
    if (std::ranges::any_of(rules, [&](std::string_view name) { return rule->goesBy(name); }))
      names.push_back(rule->name);
  }
  return names;
}

std::vector<const Diagnostic*> RuleContext::errorsFrom(RuleNames rules) const {
  std::vector<const Diagnostic*> errors;
  for (const std::string_view rule : failedAmong(rules)) {
    for (const Diagnostic& found : diagnostics_) {
      if (found.rule == rule && found.severity == Severity::Error) errors.push_back(&found);
    }
  }
  return errors;
}

void RuleContext::run(const Rule& rule) {
  if (rule.check != nullptr) run(rule, rule.check);
}

void RuleContext::run(const Rule& rule, const std::function<void(RuleContext&)>& check) {
  running_ = &rule;
  doubt_ = {};
  // All else that is wrong with a damaged file may follow from the damage.
  if (holdBack({"corrupt-program"}, "the file is damaged")) return;
  const std::size_t before = diagnostics_.size();
  check(*this);
  if (!doubt_.causes.empty() && diagnostics_.size() > before) {
    diagnostics_.resize(before);
    skipped_.push_back(std::move(doubt_));
  }
  if (!mayHoldBackOthers(rule)) return;
  for (std::size_t i = before; i < diagnostics_.size(); ++i) {
    if (diagnostics_[i].severity != Severity::Error) continue;
    if (failedRules_.empty() || failedRules_.back() != &rule) failedRules_.push_back(&rule);
    const auto& [block, op] = diagnostics_[i].place;
    if (block && op) blamed_[program.blocks[*block].ops[*op].id] = true;
  }
}

RuleResults RuleContext::takeResults() && {
  return {{std::move_iterator(diagnostics_.begin()), std::move_iterator(diagnostics_.end())},
          std::move(skipped_),
          std::move(idle_)};
}

RuleResults runRules(Facts& facts, const RuleSettings& settings,
                     const std::function<bool(const Rule&)>& isWanted) {
  auto rules = allRules();
  while (!rules.empty() && !isWanted(*rules.back())) rules = rules.first(rules.size() - 1);
  RuleContext context(facts, settings);
  for (const Rule* rule : rules) {
    if (mayHoldBackOthers(*rule) || isWanted(*rule)) context.run(*rule);
  }
  RuleResults results = std::move(context).takeResults();
  sortByPlace(results.diagnostics);
  return results;
}

void sortByPlace(std::vector<Diagnostic>& diagnostics) {
  std::ranges::stable_sort(diagnostics, {}, &Diagnostic::place);
}

}  // namespace proglint
