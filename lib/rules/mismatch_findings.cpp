#include "rules/mismatch_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace proglint {
namespace {

using MismatchKind = job::Mismatch::Kind;

std::string traitOf(const job::Call& call, MismatchKind kind, const job::Call& other) {
  if (kind == MismatchKind::Reduction)
    return fmt::format("the {}", reductionName(call.what.reduction));
  if (kind == MismatchKind::Root) return fmt::format("root {}", call.what.partner);
  if (kind != MismatchKind::Protocol) return describeTensor(call);
  if (call.what.passesShape == other.what.passesShape)
    return fmt::format("nranks {}", call.what.size);
  return fmt::format("dynamic_shape {}", call.what.passesShape);
}

std::string_view consequenceOf(const job::Mismatch& mismatch) {
  using enum job::Mismatch::Kind;
  switch (mismatch.kind) {
    case Swap:
    case Members:
    case Content:
      return "Calls are matched only by their order, not by name. There may be no error: each rank "
             "gets the values of one tensor in place of another's.";
    case Reduction:
      return "There is no error, but the result is not what either reduction should give.";
    case DataType:
    case Shape:
    case Protocol:
      return "Each rank reads the other's bytes with its own shape and type, so the job hangs, "
             "crashes or continues with wrong data.";
    case Lacks:
    case Adds:
    case Order:
    case Operation:
      return "Calls are matched by their order alone, so from here on the job hangs, crashes or "
             "mixes tensors up.";
    default:
      return "The job hangs or fails at this op.";
  }
}

job::RankList sortedRanks(job::RankList ranks) {
  std::ranges::sort(ranks);
  return ranks;
}

}  // namespace

Diagnostic& reportMismatch(JobContext& context, const job::Mismatch& mismatch,
                           std::string message) {
  const bool atOdd = mismatch.odd.call != nullptr && mismatch.kind != MismatchKind::Lacks;
  const job::Side& shown = atOdd ? mismatch.odd : mismatch.rest;
  const job::Group& group = *mismatch.channel->group;
  JobFinding& found = context.report(shown.ranks.front(), &shown.call->site, std::move(message));
  Diagnostic& finding = found.diagnostic;
  const auto parameters = shown.call->parameters;
  finding.variable = parameters.size() == 1 ? parameters.front() : shown.call->tensor;
  finding.detail = consequenceOf(mismatch);
  context.addSide(finding, shown);
  context.addSide(finding, atOdd ? mismatch.rest : mismatch.odd);
  finding.data = {{"ring", group.ring},
                  {"position", static_cast<std::int64_t>(mismatch.position)},
                  {"ranks", sortedRanks(mismatch.odd.ranks)},
                  {"other_ranks", sortedRanks(mismatch.rest.ranks)},
                  {"parameters", std::vector<std::string>(parameters.begin(), parameters.end())}};
  if (mismatch.certain) {
    found.explains = group.ranks;
  } else if (group.certain) {
    finding.severity = Severity::Warning;
    finding.detail += " Whether this happens depends on the conditions around the calls.";
  } else {
    markAsGuess(finding, group);
  }
  return finding;
}

std::string describeDifference(const job::Mismatch& mismatch) {
  const auto& [odd, own] = mismatch.odd;
  const auto& [rest, usual] = mismatch.rest;
  return fmt::format("has {} on {}, and {} on {}", traitOf(*own, mismatch.kind, *usual),
                     describeRanks(odd), traitOf(*usual, mismatch.kind, *own), describeRanks(rest));
}

void markAsGuess(Diagnostic& finding, const job::Group& group) {
  finding.severity = Severity::Warning;
  finding.detail += fmt::format(
      " The files do not say which ranks share ring {}; pass the startup programs, or set "
      "[[groups]] in the config, to find out whether this is a real error.",
      group.ring);
}

}  // namespace proglint
