#include <fmt/format.h>

#include "rules/job_context.h"

namespace proglint::rules::repeated_reduction {
namespace {

void check(JobContext& context) {
  if (context.hasError()) return;
  const job::RepeatedSum* first = nullptr;
  std::vector<std::string> parameters;
  job::RankList ranks;
  for (const std::int64_t rank : job::allRanks(context.facts.ranks)) {
    const auto& sums = context.facts.ranks[rank]->repeatedSums;
    if (sums.empty()) continue;
    ranks.push_back(rank);
    if (first != nullptr) continue;
    first = &sums.front();
    for (const job::RepeatedSum& sum : sums) parameters.emplace_back(sum.parameter);
  }
  if (first == nullptr) return;
  const std::string others =
      parameters.size() == 1 ? "" : fmt::format(", as are {} more", parameters.size() - 1);
  Diagnostic& finding = context
                            .report(ranks.front(), &first->second,
                                    fmt::format("the gradient of `{}` is summed twice on {}{}",
                                                first->parameter, describeRanks(ranks), others))
                            .diagnostic;
  context.addSide(finding, ranks, &first->first,
                  fmt::format("{} sums it first", first->first.type));
  finding.variable = first->parameter;
  finding.detail =
      "After the first all-reduce all ranks hold the same sum, so the second multiplies it by the "
      "number of ranks.";
  finding.help = "remove one of the two all-reduces";
  finding.data = {{"ranks", ranks}, {"parameters", parameters}};
}

}  // namespace

extern const Rule kRule{
    .name = "repeated-reduction",
    .group = Group::Job,
    .severity = Severity::Warning,
    .summary = "A gradient is summed twice over one ring before its update.",
    .why =
        "The replicas remain identical, but the gradient is multiplied by the number of ranks, "
        "unless it is scaled to match, and it is sent twice. Sums over two different rings are "
        "correct and are not reported.",
    .example = "A hook all-reduces a gradient that fleet all-reduces too.",
    .remedy = "Remove one of the two all-reduces.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::repeated_reduction
