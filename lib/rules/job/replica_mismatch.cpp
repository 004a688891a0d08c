#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "rules/mismatch_findings.h"

namespace proglint::rules::replica_mismatch {
namespace {

using job::Trained;

bool typesDiffer(const Trained* one, const Trained* other) {
  return one != nullptr && other != nullptr &&
         (one->dataType != other->dataType || !std::ranges::equal(one->dims, other->dims));
}

bool updatesDiffer(const Trained* one, const Trained* other) {
  return one == nullptr || other == nullptr ? one != other : one->method != other->method;
}

using Names = std::set<std::string_view>;

/// The parameters whose gradients the party all-reduces. Where optimizers are sharded, one rank
/// updates a parameter and hands it to the others, perhaps in a buffer or as a cast.
Names replicatedParameters(const job::Rank& rank, const job::Party& party, bool unlessHandedOut) {
  Names reduced;
  for (const job::Call* call : party.calls) {
    if (call->carriesGradients && call->what.kind == Exchange::AllReduce)
      reduced.insert(call->parameters.begin(), call->parameters.end());
  }
  if (!unlessHandedOut) return reduced;
  Names left = reduced;
  for (const job::Call& call : rank.calls) {
    if (!call.what.equalizes() || call.what.kind == Exchange::AllReduce || call.carriesGradients)
      continue;
    for (const std::string_view name : call.parameters) {
      if (!reduced.contains(name)) return {};
      left.erase(name);
    }
  }
  return left;
}

std::string describeUpdate(const Trained* trained) {
  if (trained == nullptr) return "no update";
  return fmt::format("{} of {}{}", trained->optimizer.type, dataTypeName(trained->dataType),
                     formatDims(trained->dims));
}

class Replicas {
 public:
  Replicas(JobContext& context, const job::Channel& channel)
      : context_(context), ranks_(context.facts.ranks), channel_(channel) {}

  /// Whether it found a difference.
  bool compare(bool (*differ)(const Trained*, const Trained*)) {
    const job::Party& usual = job::commonestParty(channel_);
    const job::Rank& first = *ranks_[usual.rank];
    const bool allAlike = std::ranges::all_of(channel_.parties, [&](const job::Party& party) {
      return ranks_[party.rank]->training == first.training;
    });
    if (allAlike) return false;
    for (const auto name : replicatedParameters(first, usual, differ == updatesDiffer)) {
      const Trained* own = first.findTrained(name);
      job::RankList odd;
      job::RankList rest{usual.rank};
      bool allHold = first.holdsParameter(name);
      for (const job::Party& party : channel_.parties) {
        if (&party == &usual) continue;
        const job::Rank& other = *ranks_[party.rank];
        const bool differs =
            other.training != first.training && differ(own, other.findTrained(name));
        allHold = allHold && (!differs || other.holdsParameter(name));
        (differs ? odd : rest).push_back(party.rank);
      }
      if (odd.empty() || !allHold) continue;
      if (odd.size() > rest.size()) std::swap(odd, rest);
      report(name, odd, rest);
      return true;
    }
    return false;
  }

 private:
  void report(std::string_view name, const job::RankList& odd, const job::RankList& rest) {
    const Trained* own = ranks_[odd.front()]->findTrained(name);
    const Trained* usual = ranks_[rest.front()]->findTrained(name);
    const auto siteOf = [](const Trained* one) {
      return one != nullptr ? &one->optimizer : nullptr;
    };
    const bool byType = typesDiffer(own, usual);
    JobFinding& found =
        context_.report(odd.front(), siteOf(own),
                        byType ? fmt::format("`{}` is {}{} on {}, and {}{} on {}", name,
                                             dataTypeName(own->dataType), formatDims(own->dims),
                                             describeRanks(odd), dataTypeName(usual->dataType),
                                             formatDims(usual->dims), describeRanks(rest))
                               : fmt::format("{} and {} update `{}` in different ways",
                                             describeRanks(odd), describeRanks(rest), name));
    Diagnostic& finding = found.diagnostic;
    finding.variable = name;
    finding.detail =
        byType ? "These ranks all-reduce its gradient, which then fails or gives wrong values."
               : "These ranks all-reduce its gradient, but their copies of the parameter still "
                 "become different.";
    finding.help = byType ? "build the model from the same sizes on every rank"
                          : "give every replica the same optimizer, with the same coefficients";
    finding.data = {{"ring", channel_.group->ring}, {"ranks", odd}, {"other_ranks", rest}};
    context_.addSide(finding, odd, siteOf(own), describeUpdate(own));
    context_.addSide(finding, rest, siteOf(usual), describeUpdate(usual));
    if (!job::cannotStandApart(*channel_.group, odd.size(), rest.size()))
      markAsGuess(finding, *channel_.group);
  }

  JobContext& context_;
  job::Ranks ranks_;
  const job::Channel& channel_;
};

void check(JobContext& context) {
  if (context.hasError()) return;
  const auto& mismatch = context.facts.mismatch;
  if (mismatch) {
    if (mismatch->certain && !mismatch->channel->carriesMessages)
      Replicas(context, *mismatch->channel).compare(typesDiffer);
    return;
  }
  for (const job::Channel& channel : context.facts.channels) {
    if (channel.carriesMessages) continue;
    Replicas replicas(context, channel);
    if (replicas.compare(typesDiffer) || replicas.compare(updatesDiffer)) return;
  }
}

}  // namespace

extern const Rule kRule{
    .name = "replica-mismatch",
    .group = Group::Job,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "Ranks all-reduce the gradient of a parameter that is not the same on all of them.",
    .why =
        "If its shape or data type differs, the all-reduce fails or gives wrong values. If one "
        "rank has another optimizer, other coefficients or no update, the replicas become "
        "different and nothing fails. It is a warning if the ranks may be in different groups.",
    .example =
        "Rank 1 counts the classes in its own data, and its last layer gets 3 outputs, not 2.",
    .remedy = "Build the model and its optimizer from settings that all ranks share.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::replica_mismatch
