#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "analysis/memory/estimate.h"
#include "rules/context.h"
#include "rules/unknown_sizes.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::rules::memory_budget {
namespace {

constexpr std::size_t kFlagsShown = 4;

Finding reportExcess(RuleContext& context, const MemoryUsage& usage, const BudgetVerdict& budget) {
  const std::string advice = budget.advice();
  const bool resident = budget.figure == BudgetFigure::Resident && budget.figureIsKnown;
  std::string_view qualifier = !resident && usage.boundedCount() > 0 ? "up to " : "";
  if (!budget.figureIsKnown) qualifier = "at least ";
  return context
      .report("{} {}{}, {} more than the budget of {}",
              resident ? "Paddle's CPU predictor is expected to take" : "the model needs",
              qualifier, formatBytes(budget.judgedBytes),
              formatBytes(budget.judgedBytes - budget.bytes), formatBytes(budget.bytes))
      .detail(resident
                  ? fmt::format("The parameters and tensors need {}. For another runtime, pass "
                                "`--budget-for tensors` to compare only these with the budget.",
                                formatBytes(usage.neededBytes()))
                  : "This counts the parameters and tensors, and nothing that a runtime adds.")
      .help(advice.empty() ? "make the model or its inputs smaller, or raise the budget" : advice);
}

Finding reportUnknownNeed(RuleContext& context, const MemoryUsage& usage, std::int64_t budget) {
  Finding finding = context.report(
      "the memory that the model needs is unknown, so it may exceed the budget of {}",
      formatBytes(budget));
  if (usage.fault() != nullptr) {
    return finding.detail("An op does not accept the sizes of its inputs, so the model cannot run.")
        .help("correct the shape conflict first");
  }
  if (usage.isComplete()) {
    return finding
        .detail(fmt::format("The budget applies to the predictor's resident memory, and {}.",
                            whyNoResidentMemory(context.facts, usage)))
        .help(
            "pass `--budget-for tensors` to compare only the parameters and tensors with the "
            "budget");
  }
  std::string detail =
      fmt::format("The tensors of known size take {}. That leaves out {}.",
                  formatBytes(usage.neededBytes()), counted(usage.unknownCount(), "tensor"));
  std::vector<std::string> flags;
  for (const UnknownGroup& group : usage.unknown) {
    const UnknownExplained explained = explainUnknown(context.facts, usage, group);
    if (&group == &usage.unknown.front()) {
      detail += fmt::format(" The first is `{}`: {}.",
                            context.program[group.vars.front()].displayName(), explained.reason);
    }
    if (!explained.flag.empty() && flags.size() < kFlagsShown && !contains(flags, explained.flag))
      flags.push_back(explained.flag);
  }
  return finding.detail(detail).help(
      flags.empty() ? "no option can set a bound on these sizes; remove the budget, and compare "
                      "`needed_bytes` of `--format json` with a limit that leaves room for them"
                    : fmt::format("give the sizes a bound with {}", fmt::join(flags, " ")));
}

void check(RuleContext& context) {
  if (!context.facts.options.budget) return context.idle("no --budget is given");
  const auto& run = context.facts.get<SizedRun>();
  if (!run.budget || run.budget->fits()) return;
  (run.budget->outcome == BudgetVerdict::Outcome::Missed
       ? reportExcess(context, run.usage, *run.budget)
       : reportUnknownNeed(context, run.usage, run.budget->bytes))
      .data("budget_bytes", run.budget->bytes)
      .data("needed_bytes", run.usage.neededBytes())
      .data("judged_bytes", run.budget->judgedBytes);
}

}  // namespace

extern const Rule kRule{
    .name = "memory-budget",
    .group = Group::Memory,
    .severity = Severity::Error,
    .summary = "The model needs more memory than its budget, or it is unknown how much it needs.",
    .why =
        "For an export, the budget is compared with the expected growth of the process's resident "
        "memory in Paddle's CPU predictor, at the sizes of `--shape` and `--batch`. For any other "
        "program, and with `--budget-for tensors`, it is compared with the parameters plus the "
        "peak of all other tensors. A size that depends on the data counts at its upper bound, and "
        "a budget is met only when every tensor has one. The rule runs where `--budget` or the "
        "config gives a budget.",
    .example = "A detector needs 90 MiB for images of 640 by 640, and the config allows 64 MiB.",
    .remedy =
        "Use the batch that the finding names, make the model or its inputs smaller, or raise the "
        "budget. `proglint memory` shows where the peak is.",
    .check = check,
};

}  // namespace proglint::rules::memory_budget
