#include <algorithm>

#include "analysis/memory/estimate.h"
#include "rules/context.h"

namespace proglint::rules::unused_batch {
namespace {

void check(RuleContext& context) {
  const auto& batch = context.facts.options.batch;
  if (!batch) return context.idle("no --batch is given");
  const auto takesABatch = [&](VarId input) {
    const auto dims = context.program[input].type.dims;
    return !dims.empty() && dims.front() < 0;
  };
  if (*batch == 1 ||
      std::ranges::any_of(context.facts.get<SizedRun>().usage.shapes.inputs(), takesABatch)) {
    return;
  }
  context.report("the batch of {} changes nothing: no input has a dynamic first dimension", *batch)
      .help("export the model with -1 for the batch");
}

}  // namespace

extern const Rule kRule{
    .name = "unused-batch",
    .group = Group::Memory,
    .severity = Severity::Warning,
    .summary = "A batch size is given, and no input of the model has a dynamic first dimension.",
    .why =
        "The model takes only the batch that it was exported with, so the figures and the budget "
        "are for that batch, and not for the one that was asked about.",
    .example = "`--batch 8` is given for a model whose input is `[1, 3, 224, 224]`.",
    .remedy = "Export the model with -1 for the batch, or give no batch for this model.",
    .check = check,
};

}  // namespace proglint::rules::unused_batch
