#include <fmt/format.h>

#include <algorithm>

#include "rules/job_context.h"

namespace proglint::rules::conditional_collective {
namespace {

void addCondition(JobContext& context, Diagnostic& finding, const job::Side& side) {
  const job::Guard* guard = side.call->guard;
  if (guard == nullptr)
    return context.addSide(finding, side.ranks, &side.call->site, "always runs");
  context.addSide(finding, side.ranks, &guard->site, fmt::format("{} decides", guard->site.type));
}

void reportDifferent(JobContext& context, const job::GuardMismatch& mismatch) {
  const job::Side& odd = mismatch.odd;
  Diagnostic& finding =
      context
          .report(odd.ranks.front(), &odd.call->site,
                  fmt::format("the {} runs under a different condition on {} than on {}",
                              describeCall(*odd.call), describeRanks(odd.ranks),
                              describeRanks(mismatch.rest.ranks)))
          .diagnostic;
  if (!mismatch.certain) finding.severity = Severity::Warning;
  addCondition(context, finding, odd);
  addCondition(context, finding, mismatch.rest);
  finding.variable = odd.call->tensor;
  finding.detail =
      fmt::format("{}When one side runs it more often than the other, the job hangs.",
                  mismatch.certain ? "The conditions count to different numbers. " : "");
  finding.help = "give every rank the same condition, and the same number of steps";
  finding.data = {
      {"ring", odd.call->what.ring}, {"ranks", odd.ranks}, {"other_ranks", mismatch.rest.ranks}};
}

const job::Call* firstOnOwnData(const job::Rank& rank) {
  const auto found = std::ranges::find_if(rank.calls, [](const job::Call& call) {
    return call.guard != nullptr && call.guard->onOwnData;
  });
  return found == rank.calls.end() ? nullptr : &*found;
}

void reportOwnData(JobContext& context) {
  job::Side side;
  for (const std::int64_t rank : job::allRanks(context.facts.ranks)) {
    const job::Call* call = firstOnOwnData(*context.facts.ranks[rank]);
    if (call == nullptr) continue;
    if (side.call == nullptr) side.call = call;
    side.ranks.push_back(rank);
  }
  if (side.call == nullptr) return;
  Diagnostic& finding =
      context
          .report(side.ranks.front(), &side.call->site,
                  fmt::format("the {} runs under a condition that depends on the rank's own data",
                              describeCall(*side.call)))
          .diagnostic;
  finding.severity = Severity::Warning;
  addCondition(context, finding, side);
  finding.variable = side.call->tensor;
  finding.detail = "The job hangs in the first step in which the ranks decide differently.";
  finding.help =
      "all-reduce or broadcast the value that the condition tests, or move the op out of the "
      "branch or loop";
  finding.data = {{"ring", side.call->what.ring}, {"ranks", side.ranks}};
}

void check(JobContext& context) {
  const job::JobFacts& facts = context.facts;
  if (context.hasError() || facts.ranks.size() == 1) return;
  const auto& all = facts.guardMismatches;
  const auto certain = std::ranges::find(all, true, &job::GuardMismatch::certain);
  if (certain != all.end()) return reportDifferent(context, *certain);
  if (facts.mismatch) return;
  all.empty() ? reportOwnData(context) : reportDifferent(context, all.front());
}

}  // namespace

extern const Rule kRule{
    .name = "conditional-collective",
    .group = Group::Job,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A collective is under a condition that ranks can decide differently.",
    .why =
        "The job hangs when one rank runs it and another does not. Loops or step counters that "
        "count to different numbers are an error. A condition on the rank's own batch or random "
        "numbers, or one that the ranks compute in different ways, is a warning. A condition on a "
        "value that was all-reduced or broadcast, or on a persistable counter, is correct and is "
        "not reported.",
    .example = "Each rank all-reduces its loss only if that loss is above a limit.",
    .remedy =
        "All-reduce or broadcast the value that the condition tests, or move the collective out of "
        "the branch or loop.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::conditional_collective
