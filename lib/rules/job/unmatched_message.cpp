#include <fmt/format.h>

#include "rules/mismatch_findings.h"

namespace proglint::rules::unmatched_message {
namespace {

using Kind = job::Mismatch::Kind;

void reportOneSided(JobContext& context, const job::Mismatch& mismatch) {
  const bool byRest = mismatch.kind == Kind::Lacks;
  const job::Side& caller = byRest ? mismatch.rest : mismatch.odd;
  const job::Side& other = byRest ? mismatch.odd : mismatch.rest;
  const bool sends = caller.call->what.kind == Exchange::Send;
  const std::int64_t ring = mismatch.channel->group->ring;
  Diagnostic& finding = reportMismatch(
      context, mismatch,
      fmt::format("the {} on {} has no {} on {}", describeCall(*caller.call),
                  describeRanks(caller.ranks), sends ? "receive" : "send",
                  other.ranks.empty()
                      ? fmt::format("any rank of ring {}", ring)
                      : fmt::format("{}, ring {}", describeRanks(other.ranks), ring)));
  finding.help = other.ranks.empty() ? "add the matching send or receive with this ring_id, and "
                                       "pass its rank's program too; peer is a position in the ring"
                                     : "add the matching send or receive, or remove this one";
}

void check(JobContext& context) {
  const auto& mismatch = context.facts.mismatch;
  if (!mismatch || !mismatch->channel->carriesMessages || context.hasError()) return;
  const Kind kind = mismatch->kind;
  if (kind == Kind::Lacks || kind == Kind::Adds || mismatch->rest.ranks.empty())
    return reportOneSided(context, *mismatch);
  const job::Call& sent = *mismatch->rest.call;
  const job::Call& received = *mismatch->odd.call;
  if (kind == Kind::Order || kind == Kind::Swap) {
    reportMismatch(context, *mismatch,
                   fmt::format("the {} on {} is paired with the {} on {}", describeCall(received),
                               describeRanks(mismatch->odd.ranks), describeCall(sent),
                               describeRanks(mismatch->rest.ranks)))
        .help = "receive the tensors in the order in which they are sent";
    return;
  }
  reportMismatch(context, *mismatch,
                 fmt::format("the message from {} to {} {}", sent.site.type, received.site.type,
                             describeDifference(*mismatch)))
      .help = "build both stages with the same micro-batch size, and receive what is sent";
}

}  // namespace

extern const Rule kRule{
    .name = "unmatched-message",
    .group = Group::Job,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A send has no matching receive, or a receive has no matching send.",
    .why =
        "The rank waits until it times out. If the send and the receive differ in shape or type, "
        "or two messages are swapped, the receiver crashes or continues with wrong data. It is a "
        "warning if the ranks may be paired in another way, or if the outcome depends on their "
        "data.",
    .example =
        "The last stage never sends its gradient back, and the one before it has a `recv_v2`.",
    .remedy =
        "Give each send one receive on the same ring, with the same shape and type, and in the "
        "same order.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::unmatched_message
