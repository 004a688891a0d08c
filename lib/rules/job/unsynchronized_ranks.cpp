#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "rules/job_context.h"
#include "support/text.h"

namespace proglint::rules::unsynchronized_ranks {
namespace {

/// Stages may name their parameters alike, and differ in whom they talk to.
job::Digest roleOf(const job::Rank& rank) {
  job::Digest role = rank.trainedNames;
  for (const job::Call& call : rank.calls) {
    if (call.what.isMessage())
      role = job::mixed(role, call.what.kind, call.what.ring, call.what.partner);
  }
  return role;
}

void check(JobContext& context) {
  if (context.hasError()) return;
  const job::Ranks ranks = context.facts.ranks;
  std::map<job::Digest, job::RankList> byRole;
  for (const std::int64_t rank : job::allRanks(ranks)) {
    if (!ranks[rank]->trained.empty() && !ranks[rank]->sharesTraining)
      byRole[roleOf(*ranks[rank])].push_back(rank);
  }
  job::RankList apart;
  for (const auto& [role, alike] : byRole) {
    if (alike.size() > 1 && (apart.empty() || alike < apart)) apart = alike;
  }
  if (apart.empty()) return;
  const std::vector<job::Trained>& trained = ranks[apart.front()]->trained;
  Diagnostic& finding =
      context
          .report(apart.front(), &trained.front().optimizer,
                  fmt::format("{} train the same {} but do not all-reduce any gradient",
                              describeRanks(apart), counted(trained.size(), "parameter")))
          .diagnostic;
  finding.detail = "Each rank trains a separate model on its own batches.";
  finding.help =
      "wrap the optimizer with fleet.distributed_optimizer, or all-reduce the gradients; if the "
      "ranks are meant to be independent, ignore this rule";
  finding.data = {{"ranks", apart}};
}

}  // namespace

extern const Rule kRule{
    .name = "unsynchronized-ranks",
    .group = Group::Job,
    .severity = Severity::Warning,
    .summary = "Ranks train the same parameters, and exchange no gradient at all.",
    .why =
        "Each then trains its own model, and a checkpoint holds only one. That is intended in an "
        "ensemble, and a mistake anywhere else. Ranks that average their parameters, or hold parts "
        "of split layers, are not reported.",
    .example = "The optimizer was never wrapped by `fleet.distributed_optimizer`.",
    .remedy = "Have fleet wrap the optimizer, or all-reduce each gradient before its update.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::unsynchronized_ranks
