#include <fmt/format.h>

#include <algorithm>

#include "rules/job_context.h"

namespace proglint::rules::misplaced_root {
namespace {

/// A frozen parameter has no gradient to reduce.
void reportUnowned(JobContext& context, const job::Group& group, std::int64_t root,
                   const job::Call& call, std::string_view name) {
  Diagnostic& finding =
      context
          .report(root, &call.site,
                  fmt::format("the {} has rank {} as its root, and no rank updates `{}`",
                              describeCall(call), root, name))
          .diagnostic;
  finding.variable = name;
  finding.detail =
      "The summed gradient is sent to a rank that does not use it, so the parameter is never "
      "trained.";
  finding.help = "give the parameter to the root's optimizer; to freeze it, set its stop_gradient";
  finding.data = {{"ring", group.ring}, {"ranks", job::RankList{root}}};
}

/// Whether it found one.
bool checkCall(JobContext& context, const job::Channel& channel, std::size_t position) {
  const job::Ranks ranks = context.facts.ranks;
  const job::Call& any = *channel.parties.front().calls[position];
  const bool gathers = any.what.kind == Exchange::Reduce;
  if (!gathers && any.what.kind != Exchange::Broadcast) return false;
  const std::int64_t root = channel.group->rankAt(any.what.partner, job::kNoRank);
  if (root == job::kNoRank) return false;
  const job::Call& atRoot =
      *std::ranges::lower_bound(channel.parties, root, {}, &job::Party::rank)->calls[position];
  if (atRoot.carriesGradients != gathers) return false;
  for (const std::string_view name : atRoot.parameters) {
    if (ranks[root]->findTrained(name) != nullptr) continue;
    // The root may get the parameter from its owner on another ring.
    if (!gathers && ranks[root]->holdsParameter(name)) continue;
    const auto owner = std::ranges::find_if(channel.parties, [&](const job::Party& party) {
      return ranks[party.rank]->findTrained(name) != nullptr;
    });
    if (owner == channel.parties.end()) {
      if (!atRoot.isWasted || ranks[root]->trained.empty()) continue;
      reportUnowned(context, *channel.group, root, atRoot, name);
      return true;
    }
    Diagnostic& finding =
        context
            .report(root, &atRoot.site,
                    fmt::format("the {} has rank {} as its root, and rank {} updates `{}`",
                                describeCall(atRoot), root, owner->rank, name))
            .diagnostic;
    const job::Site& update = ranks[owner->rank]->findTrained(name)->optimizer;
    context.addSide(finding, {owner->rank}, &update, fmt::format("{} of `{}`", update.type, name));
    finding.variable = name;
    finding.detail = gathers ? "The summed gradient is sent to a rank that does not use it, and "
                               "not to the rank that updates the parameter."
                             : "All ranks receive a copy of the parameter that is never updated.";
    finding.help = "make the rank that updates the parameter the root";
    finding.data = {{"ring", channel.group->ring}, {"ranks", job::RankList{root}}};
    return true;
  }
  return false;
}

void check(JobContext& context) {
  if (context.facts.mismatch || context.hasError()) return;
  for (const job::Channel& channel : context.facts.channels) {
    const job::Group& group = *channel.group;
    if (channel.carriesMessages || !group.certain || group.isPair) continue;
    for (std::size_t i = 0; i < channel.parties.front().calls.size(); ++i) {
      if (checkCall(context, channel, i)) return;
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "misplaced-root",
    .group = Group::Job,
    .severity = Severity::Error,
    .summary = "A sharded parameter's root is not the rank that updates it.",
    .why =
        "All ranks agree, so nothing hangs. But the summed gradient goes to a rank that does not "
        "use it, because another rank updates the parameter or none does. Or the parameter comes "
        "from a rank that does not have it.",
    .example = "Every `c_reduce_sum` of `w@GRAD` has `root_id` 1, and only rank 0 updates `w`.",
    .remedy = "Set the root to the position in the ring of the rank that updates the parameter.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::misplaced_root
