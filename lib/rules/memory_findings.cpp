#include "rules/memory_findings.h"

#include <utility>

#include "analysis/memory/estimate.h"
#include "analysis/sizes/faults.h"
#include "rules/registry.h"
#include "rules/shape_findings.h"
#include "support/text.h"

namespace proglint {
namespace {

void checkConflict(RuleContext& context) {
  const auto fault = firstFault(context.facts, context.facts.get<SizedRun>().usage.shapes);
  if (!fault) return;
  // The batch of 1 is only assumed.
  reportConflictAtSizes(context, *fault,
                        givesSizes(context.facts.options) ? Severity::Error : Severity::Warning);
}

void checkTable(RuleContext& context) {
  const std::size_t count = context.facts.get<SizedRun>().usage.unknownCount();
  if (count == 0) return;
  context.report("the table leaves out {} of unknown size; `--format text` says why",
                 counted(count, "tensor"));
}

}  // namespace

std::vector<const Rule*> memoryRules() {
  std::vector<const Rule*> rules = rulesNamed(groupName(Group::Memory));
  rules.push_back(findRule("shape-conflict"));
  return rules;
}

RuleResults runMemoryRules(Facts& facts, const RuleSettings& settings, bool forTable) {
  RuleContext context(facts, settings);
  context.run(*findRule("unused-batch"));
  context.run(*findRule("shape-conflict"), checkConflict);
  context.run(*findRule("memory-budget"));
  if (forTable) context.run(*findRule("unknown-size"), checkTable);
  return std::move(context).takeResults();
}

}  // namespace proglint
