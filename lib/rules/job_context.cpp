#include "rules/job_context.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "rules/context.h"
#include "rules/registry.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::size_t kMostRunsOfRanks = 8;

}  // namespace

void idleWithoutJob(RuleContext& context) { context.idle("the run has no --job"); }

JobFinding& JobContext::report(std::int64_t rank, const job::Site* site, std::string message) {
  Diagnostic found{
      .rule = running_->name, .severity = running_->severity, .message = std::move(message)};
  if (site != nullptr) {
    found.place = {site->block, site->op};
    found.opType = site->type;
    found.layer = site->layer;
    if (!site->file.empty()) found.source = {std::string(site->file), site->line};
  }
  return findings_.emplace_back(JobFinding{static_cast<std::size_t>(rank), std::move(found)});
}

void JobContext::addSide(Diagnostic& finding, const job::RankList& ranks, const job::Site* site,
                         const std::string& what) const {
  RelatedPlace related{.message = describeRanks(ranks) + ": " + what};
  if (std::cmp_not_equal(ranks.front(), findings_.back().rank))
    related.path = facts.job.ranks[ranks.front()].path;
  if (site != nullptr) {
    related.place = {site->block, site->op};
    if (!site->layer.empty()) related.message += fmt::format(", in {}", site->layer);
    if (!site->file.empty()) related.message += fmt::format(" ({}:{})", site->file, site->line);
  }
  finding.related.push_back(std::move(related));
}

void JobContext::addSide(Diagnostic& finding, const job::Side& side) const {
  if (side.ranks.empty()) return;
  if (side.call == nullptr) return addSide(finding, side.ranks, nullptr, "no further call here");
  const job::Call& call = *side.call;
  std::string what = describeCall(call);
  if (call.dataType != DataType::Unknown) what += ", " + describeTensor(call);
  if (call.what.partner >= 0)
    what += fmt::format(", {} {}", call.what.isMessage() ? "peer" : "root", call.what.partner);
  addSide(finding, side.ranks, &call.site, what);
}

bool JobContext::hasError() const {
  return std::ranges::any_of(findings_, [](const JobFinding& found) {
    return found.diagnostic.severity == Severity::Error;
  });
}

std::deque<JobFinding> JobContext::run() && {
  for (const Rule* rule : allRules()) {
    running_ = rule;
    if (rule->checkJob != nullptr && !(facts.absence && hasError())) rule->checkJob(*this);
  }
  return std::move(findings_);
}

std::string describeRanks(job::RankList ranks) {
  std::ranges::sort(ranks);
  std::string text = ranks.size() == 1 ? "rank " : "ranks ";
  for (std::size_t first = 0, runs = 0; first < ranks.size(); ++runs) {
    if (runs == kMostRunsOfRanks) return fmt::format("{} and {} more", text, ranks.size() - first);
    std::size_t last = first;
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    if (last == first + 1) last = first;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", ranks[first]);
    if (last > first) text += fmt::format("-{}", ranks[last]);
    first = last + 1;
  }
  return text;
}

std::string describeCargo(const job::Call& call) {
  if (call.parameters.empty() || call.what.isMessage())
    return call.tensor.empty() ? "" : fmt::format("`{}`", call.tensor);
  std::string names = quotedList(call.parameters, 4);
  if (!call.carriesGradients) return names;
  return fmt::format("the gradient{} of {}", call.parameters.size() == 1 ? "" : "s", names);
}

std::string describeTensor(const job::Call& call) {
  if (call.dataType == DataType::Unknown) return "?";
  const std::string part = call.what.parts > 1 ? fmt::format(" / {}", call.what.parts) : "";
  return fmt::format("{}{}{}", dataTypeName(call.dataType),
                     call.hasShape ? formatDims(call.dims) : "[?]", part);
}

std::string describeCall(const job::Call& call) {
  const std::string cargo = describeCargo(call);
  return fmt::format("{}{}{}", call.site.type, cargo.empty() ? "" : " of ", cargo);
}

std::string_view verbFor(const job::RankList& ranks, std::string_view one, std::string_view many) {
  return ranks.size() == 1 ? one : many;
}

}  // namespace proglint
