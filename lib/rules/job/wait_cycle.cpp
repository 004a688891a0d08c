#include <fmt/format.h>

#include <algorithm>

#include "rules/mismatch_findings.h"

namespace proglint::rules::wait_cycle {
namespace {

constexpr std::size_t kMostWaitsShown = 8;

void softenIfUnsure(Diagnostic& finding, std::span<const job::Wait> cycle) {
  const auto guessed = std::ranges::find_if(
      cycle, [](const job::Wait& wait) { return !wait.channel->group->certain; });
  if (guessed != cycle.end()) return markAsGuess(finding, *guessed->channel->group);
  const bool onOneRing = std::ranges::all_of(cycle, [&](const job::Wait& wait) {
    return wait.call->what.ring == cycle.front().call->what.ring;
  });
  for (const job::Wait& wait : cycle) {
    const Collective& what = wait.call->what;
    if (wait.call->guard != nullptr) {
      finding.detail += " Whether this happens depends on the conditions around the calls.";
    } else if (what.kind == Exchange::Send && what.onOwnStream && !onOneRing) {
      finding.detail += " On a GPU it may run, since the send has a stream of its own.";
    } else {
      continue;
    }
    finding.severity = Severity::Warning;
    return;
  }
}

void check(JobContext& context) {
  const std::vector<job::Wait>& cycle = context.facts.cycle;
  if (cycle.empty() || context.hasError()) return;
  job::RankList ranks;
  for (const job::Wait& wait : cycle) ranks.push_back(wait.rank);
  const job::Call& first = *cycle.front().call;
  Diagnostic& finding =
      context
          .report(ranks.front(), &first.site,
                  fmt::format("{} wait for each other; rank {} is in {}", describeRanks(ranks),
                              ranks.front(), describeCall(first)))
          .diagnostic;
  for (std::size_t i = 0; i < std::min(cycle.size(), kMostWaitsShown); ++i) {
    const job::Call& call = *cycle[i].call;
    context.addSide(finding, {ranks[i]}, &call.site,
                    fmt::format("waits for rank {} on ring {}, in {}",
                                ranks[(i + 1) % ranks.size()], call.what.ring, describeCall(call)));
  }
  finding.variable = first.tensor;
  finding.detail =
      "Each call has a matching call on another rank, but that rank is blocked in an earlier call, "
      "so the job hangs.";
  finding.help =
      "order the calls consistently on all ranks: one side sends first, and the other receives "
      "first";
  finding.data = {{"ranks", ranks}};
  softenIfUnsure(finding, cycle);
}

}  // namespace

extern const Rule kRule{
    .name = "wait-cycle",
    .group = Group::Job,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "Ranks wait for each other in a cycle, so the job deadlocks.",
    .why =
        "Every call has a matching call on another rank, but no rank gets that far, and the job "
        "hangs. It is a warning if the files do not say which ranks share a ring, if a call is "
        "under a condition, or if a send with `use_calc_stream` off may let a GPU go on to another "
        "ring.",
    .example = "Two ranks swap tensors, and both call `send_v2` before `recv_v2`.",
    .remedy = "Make the calls in the same order on all ranks, across all rings.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::wait_cycle
