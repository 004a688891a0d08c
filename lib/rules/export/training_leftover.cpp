#include <algorithm>

#include "analysis/flow/liveness.h"
#include "analysis/flow/unwritten_reads.h"
#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/interface.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::training_leftover {
namespace {

void checkSyncedNorms(RuleContext& context) {
  if (!context.program.has(Trait::SyncedNorm)) return;
  const auto& ops = context.program.ops;
  const auto isSynced = [](const Op& op) { return op.is(Trait::SyncedNorm); };
  const Op& first = *std::ranges::find_if(ops, isSynced);
  const auto count = static_cast<std::size_t>(std::ranges::count_if(ops, isSynced));
  context
      .report("the export contains {} from training on several GPUs",
              counted(count, std::string(first.type) + " op"))
      .at(first)
      .detail("Paddle's CPU builds have no such op, so the model runs only on a GPU.")
      .help(
          "export without `convert_sync_batchnorm`, or with `norm_type: bn`; the weights are the "
          "same")
      .data("problem", "sync-batch-norm")
      .data("count", count);
}

constexpr std::string_view kReaderHelp =
    "build the network on `paddle.static.data` inputs, and give those to `save_inference_model`";

void checkReaders(RuleContext& context) {
  const Program& program = context.program;
  for (const Op& op : program.ops) {
    if (!op.is(Trait::Reader) || context.hasErrorAt(op)) continue;
    context.report("{} takes its data from a data reader that was used in training", op.type)
        .at(op)
        .detail("The reader's queue is not saved, so the predictor has nothing to read.")
        .help(std::string(kReaderHelp))
        .data("problem", "reader");
    return;
  }
  if (!context.facts.get<Interface>().inputs.empty()) return;
  for (const UnwrittenRead& read : context.facts.get<UnwrittenReads>().all) {
    const Op& op = program[read.op];
    if (!program[read.var].needCheckFeed || context.hasErrorAt(op) ||
        !context.facts.get<Liveness>().isLive(op.id))
      continue;
    context
        .report(
            "the export has no inputs, and {} reads `{}`, which a reader or a feed supplied in "
            "training",
            op.type, program[read.var].displayName())
        .at(op)
        .about(read.var)
        .detail("The executor can still feed it by name, but the predictor cannot, and crashes.")
        .help(std::string(kReaderHelp))
        .data("problem", "no-feed");
    return;
  }
}

void check(RuleContext& context) {
  if (!context.facts.get<Roles>().isExport()) return;
  checkSyncedNorms(context);
  checkReaders(context);
}

}  // namespace

extern const Rule kRule{
    .name = "training-leftover",
    .group = Group::Export,
    .severity = Severity::Warning,
    .summary =
        "An export still depends on the setup of its training: several GPUs, or a data reader.",
    .why =
        "`sync_batch_norm` exists only in Paddle's GPU builds. A data reader is not saved, so a "
        "program that reads from one, or whose reader was pruned with no feed in its place, cannot "
        "be given any input by the predictor. On a CPU build, Paddle's error is `Operator "
        "(sync_batch_norm) is not registered`.",
    .example = "A detector that was trained with `norm_type: sync_bn` is exported as it is.",
    .remedy = "Build the network again for inference, load the weights into it, and export that.",
    .check = check,
};

}  // namespace proglint::rules::training_leftover
