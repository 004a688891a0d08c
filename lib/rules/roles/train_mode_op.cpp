#include "analysis/flow/liveness.h"
#include "analysis/flow/train_mode.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "semantics/operands.h"
#include "semantics/roles.h"

namespace proglint::rules::train_mode_op {
namespace {

/// One missing call of eval() explains them all, so each kind is one finding.
void reportAll(RuleContext& context, std::span<const OpId> ops, Severity severity,
               std::string detail) {
  if (ops.empty()) return;
  const Op& first = context.program[ops.front()];
  (ops.size() == 1
       ? context.report("{} is in training mode in an export", first.type)
       : context.report("{} {} ops are in training mode in an export", ops.size(), first.type))
      .at(first)
      .severity(severity)
      .detail(std::move(detail))
      .help("call `model.eval()` before exporting, or run `proglint fix --inference-mode`")
      .data("count", ops.size());
}

void check(RuleContext& context) {
  const Program& program = context.program;
  if (!context.facts.get<Roles>().isExport()) return;
  const auto& inTraining = context.facts.get<TrainModeOps>();
  std::vector<OpId> exposed;
  std::vector<OpId> hidden;
  std::vector<OpId> maskless;
  for (const OpId op : inTraining.dropouts) {
    if (!context.facts.get<Liveness>().isLive(op) || context.hasErrorAt(program[op])) continue;
    const bool corrected =
        formatRules(program).predictorSetsTestMode && program[op].block.index() == 0;
    // The kernel draws only if it has a mask to draw into.
    const Slot* mask = findSlotInEitherFormat(program[op].outputs, "Mask");
    if (mask == nullptr || !mask->filled()) {
      maskless.push_back(op);
    } else {
      (corrected ? hidden : exposed).push_back(op);
    }
  }
  reportAll(context, exposed, Severity::Error,
            "It sets random elements to zero, so results differ from run to run.");
  reportAll(context, hidden, Severity::Warning,
            "The predictor's default passes hide this, but the executor and converters set random "
            "elements to zero.");
  reportAll(context, maskless, Severity::Warning,
            "With no Mask output Paddle drops nothing, but converters may follow `is_test`.");
  reportAll(context, inTraining.batchNorms, Severity::Warning,
            "Unless a pass overrides it, a sample's result depends on the rest of its batch, and "
            "the stored mean and variance change.");
}

}  // namespace

extern const Rule kRule{
    .name = "train-mode-op",
    .group = Group::Roles,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "Dropout or batch norm in an export behaves as in training.",
    .why =
        "The model runs and returns results that are noisy or depend on the batch. It is an error "
        "for dropout in PIR or in a sub-block, which no pass corrects, and a warning elsewhere, "
        "where the predictor's default passes hide it and other runtimes do not. A dropout with no "
        "`Mask` output drops nothing in Paddle, and is a warning too.",
    .example = "A layer is exported straight after training, without `model.eval()`.",
    .remedy = "Call `eval()` and export again, or run `proglint fix --inference-mode`.",
    .check = check,
};

}  // namespace proglint::rules::train_mode_op
