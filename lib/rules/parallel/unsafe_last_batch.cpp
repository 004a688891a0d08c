#include "analysis/parallel/separation.h"
#include "rules/context.h"

namespace proglint::rules::unsafe_last_batch {
namespace {

void check(RuleContext& context) {
  const auto& keeping = context.facts.get<parallel::ReadOps>().keeping;
  if (keeping.empty()) return;
  const auto& ties = context.facts.get<parallel::Separation>().ties;
  if (ties.empty()) return;
  const Op& tying = context.program[ties.front().op];
  const bool implied = ties.front().kind == parallel::Tie::Kind::Gradients;
  for (const OpId read : keeping) {
    context
        .report("the read op keeps an incomplete last batch, but the devices depend on each other")
        .at(context.program[read])
        .related(tying, implied ? "on several devices, this op's gradients are all-reduced"
                                : fmt::format("{} waits for the other devices", tying.type))
        .detail(implied ? "On several devices, Paddle drops an uneven last batch anyway."
                        : "A device that gets no last batch leaves the others waiting here.")
        .help("set drop_last=True on the data loader, or pad the data to whole batches")
        .data("tied_by", tying.type);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unsafe-last-batch",
    .group = Group::Parallel,
    .severity = Severity::Warning,
    .summary = "`drop_last` is off in a program whose replicas cannot run on their own.",
    .why =
        "The last batch of an epoch may not reach every device. That works only if the replicas "
        "exchange nothing. Otherwise Paddle drops the batch in spite of the setting, or, with one "
        "process per device, the ranks that have data wait for those that have none.",
    .example = "A `read` op has `drop_last` false, and the program has a `c_allreduce_sum`.",
    .remedy = "Set `drop_last=True`, or pad the data so that every device gets a batch.",
    .check = check,
};

}  // namespace proglint::rules::unsafe_last_batch
