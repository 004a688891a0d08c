#include "rules/context.h"

#include <algorithm>
#include <iterator>

#include "rules/registry.h"
#include "support/contains.h"

namespace proglint {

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

bool RuleContext::skipIfStructureIsBroken() {
  if (!hasErrorIn(Group::Structure)) return false;
  skip("the program's structure has an error");
  return true;
}

bool RuleContext::hasErrorIn(Group group) const {
  return std::ranges::find(failedRules_, group, &Rule::group) != failedRules_.end();
}

bool RuleContext::hasErrorFrom(std::string_view rule) const {
  return std::ranges::find(failedRules_, rule, &Rule::name) != failedRules_.end();
}

void RuleContext::run(const Rule& rule) {
  if (rule.check == nullptr) return;
  running_ = &rule;
  // All else that is wrong with a damaged file may follow from the damage.
  if (hasErrorIn(Group::File)) return skip("the file is damaged");
  const std::size_t before = diagnostics_.size();
  rule.check(*this);
  for (std::size_t i = before; i < diagnostics_.size(); ++i) {
    if (diagnostics_[i].severity != Severity::Error) continue;
    if (failedRules_.empty() || failedRules_.back() != &rule) failedRules_.push_back(&rule);
    const auto& [block, op] = diagnostics_[i].place;
    if (block && op) blamed_[program.blocks[*block].ops[*op].id] = true;
  }
}

RuleResults RuleContext::takeResults() && {
  // A diagnostic is large, so each is moved once.
  std::vector<Diagnostic*> order;
  order.reserve(diagnostics_.size());
  for (Diagnostic& diagnostic : diagnostics_) order.push_back(&diagnostic);
  std::ranges::stable_sort(order, {}, &Diagnostic::place);
  RuleResults results{.skipped = std::move(skipped_)};
  results.diagnostics.reserve(order.size());
  for (Diagnostic* diagnostic : order) results.diagnostics.push_back(std::move(*diagnostic));
  return results;
}

RuleResults runRules(Facts& facts, const RuleSettings& settings) {
  RuleContext context(facts, settings);
  for (const Rule* rule : allRules()) {
    if (!contains(settings.disabled, rule)) context.run(*rule);
  }
  return std::move(context).takeResults();
}

}  // namespace proglint
