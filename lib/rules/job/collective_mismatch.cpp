#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "rules/mismatch_findings.h"
#include "support/text.h"

namespace proglint::rules::collective_mismatch {
namespace {

using Kind = job::Mismatch::Kind;

std::string describeMembers(const job::Mismatch& mismatch) {
  const auto own = mismatch.odd.call->parameters;
  const auto usual = mismatch.rest.call->parameters;
  const auto [mine, theirs] = std::ranges::mismatch(own, usual);
  const auto name = [](auto found, auto end) {
    return found == end ? std::string("nothing") : fmt::format("`{}`", *found);
  };
  return fmt::format("the buffer of {} holds {} on {}, but {} on {}", mismatch.odd.call->site.type,
                     name(mine, own.end()), describeRanks(mismatch.odd.ranks),
                     name(theirs, usual.end()), describeRanks(mismatch.rest.ranks));
}

/// The message and the help.
std::pair<std::string, std::string> describe(const job::Mismatch& mismatch) {
  const job::Group& group = *mismatch.channel->group;
  const job::Side& odd = mismatch.odd;
  const std::string who = describeRanks(odd.ranks);
  const std::string others = describeRanks(mismatch.rest.ranks);
  const std::string own = odd.call != nullptr ? describeCall(*odd.call) : "";
  const std::string usual = mismatch.rest.call != nullptr ? describeCall(*mismatch.rest.call) : "";
  constexpr const char* kOnEveryRank = "run the op on every rank of the group, or on none";
  switch (mismatch.kind) {
    case Kind::Lacks:
      return {fmt::format("{} {} the {} on ring {}", who, verbFor(odd.ranks, "lacks", "lack"),
                          usual, group.ring),
              kOnEveryRank};
    case Kind::Adds:
      return {fmt::format("only {} {} the {} on ring {}", who, verbFor(odd.ranks, "has", "have"),
                          own, group.ring),
              kOnEveryRank};
    case Kind::Alone:
      return {fmt::format("{} is the only rank on ring {} that runs {}", who, group.ring, own),
              "run the op on every rank of the group, with the same ring_id"};
    case Kind::BeyondGroup:
      return {fmt::format("{} has {} on a ring of {}", own,
                          odd.call->what.size > 0 ? fmt::format("nranks {}", odd.call->what.size)
                                                  : fmt::format("root {}", odd.call->what.partner),
                          counted(group.ranks.size(), "rank")),
              "set nranks to the size of the ring and the root to a position in it, and run the op "
              "on all of its ranks"};
    case Kind::Members:
      return {describeMembers(mismatch),
              "fuse the same gradients, in the same order, on every rank"};
    case Kind::Order:
    case Kind::Swap:
    case Kind::Content:
    case Kind::Operation:
      return {fmt::format("the {} on {} is paired with the {} on {}", own, who, usual, others),
              "build the layers and the collectives in the same order on every rank"};
    default:
      return {fmt::format("the {} {}", own, describeDifference(mismatch)),
              "give the op the same attributes, and a tensor of the same shape and type, on every "
              "rank"};
  }
}

void check(JobContext& context) {
  const auto& mismatch = context.facts.mismatch;
  if (!mismatch || mismatch->channel->carriesMessages || context.hasError()) return;
  auto [message, help] = describe(*mismatch);
  reportMismatch(context, *mismatch, std::move(message)).help = std::move(help);
}

}  // namespace

extern const Rule kRule{
    .name = "collective-mismatch",
    .group = Group::Job,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "The ranks of a group do not make the same collective calls.",
    .why =
        "Calls on a ring are matched by their order alone. If a rank lacks or adds one, or has "
        "another op, shape, type, reduction or root, the job hangs or crashes. If two calls of the "
        "same shape are swapped, or a fused buffer holds its gradients in another order, the job "
        "trains on wrong data with no error. Only the first difference is reported. It is a "
        "warning if the ranks may be in different groups, or if the outcome depends on their data.",
    .example = "Rank 1 freezes a bias, so fleet gives it one `c_allreduce_sum` fewer.",
    .remedy = "Build the same collectives, in the same order, on every rank of the group.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::collective_mismatch
