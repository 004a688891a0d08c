#include <algorithm>

#include "analysis/memory/estimate.h"
#include "rules/context.h"
#include "support/text.h"

namespace proglint::rules::memory_budget {
namespace {

Finding reportExcess(RuleContext& context, const MemoryUsage& usage, const BudgetVerdict& budget) {
  const std::string advice = budget.advice();
  return context
      .report("the model needs {}{}, {} more than the budget of {}",
              usage.isExact() ? "" : "at least ", formatBytes(usage.neededBytes()),
              formatBytes(usage.neededBytes() - budget.bytes), formatBytes(budget.bytes))
      .help(advice.empty() ? "make the model or its inputs smaller, or raise the budget" : advice);
}

Finding reportUnknownNeed(RuleContext& context, const MemoryUsage& usage, std::int64_t budget) {
  const bool canBind = std::ranges::any_of(usage.unknown, [](const UnknownGroup& group) {
    return group.why.cause == shapes::Cause::Input;
  });
  return context
      .report("the need is unknown, so the budget of {} may not hold", formatBytes(budget))
      .detail(fmt::format("What is known takes {}, and leaves out {}.",
                          formatBytes(usage.neededBytes()),
                          counted(usage.unknownCount(), "tensor")))
      .help(canBind ? "bind the dynamic inputs with --shape"
                    : "no flag can bind these sizes; drop the budget, and compare `needed_bytes` "
                      "of `--format json` with a limit that leaves room for them");
}

void check(RuleContext& context) {
  if (!context.facts.options.budget) return context.idle("no --budget is given");
  const auto& run = context.facts.get<SizedRun>();
  if (!run.budget || run.budget->fits) return;
  const std::int64_t needed = run.usage.neededBytes();
  (needed > run.budget->bytes ? reportExcess(context, run.usage, *run.budget)
                              : reportUnknownNeed(context, run.usage, run.budget->bytes))
      .data("budget_bytes", run.budget->bytes)
      .data("needed_bytes", needed);
}

}  // namespace

extern const Rule kRule{
    .name = "memory-budget",
    .group = Group::Memory,
    .severity = Severity::Error,
    .summary = "The model needs more memory than its budget, or its need is unknown.",
    .why =
        "The need is the parameters and the peak of all other tensors, at the sizes of `--shape` "
        "and `--batch`. A tensor of unknown size could be of any size, so a budget is met only "
        "when all are known. The rule runs where `--budget` or the config gives a budget.",
    .example = "A detector needs 90 MiB for images of 640 by 640, and the config allows 64 MiB.",
    .remedy =
        "Use the batch that the finding names, make the model or its inputs smaller, or raise the "
        "budget. `proglint memory` shows where the peak is.",
    .check = check,
};

}  // namespace proglint::rules::memory_budget
