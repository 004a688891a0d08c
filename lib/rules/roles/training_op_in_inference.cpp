#include <algorithm>

#include "analysis/flow/liveness.h"
#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/operands.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::training_op_in_inference {
namespace {

void check(RuleContext& context) {
  if (!context.facts.get<Roles>().isExport()) return;
  const auto& liveness = context.facts.get<Liveness>();
  std::vector<const Op*> found;
  for (const Op& op : context.program.ops) {
    if (op.is(Trait::Optimizer) || (!liveness.isLive(op.id) && op.is(Trait::Gradient)))
      found.push_back(&op);
  }
  if (found.empty()) return;
  const auto optimizer =
      std::ranges::find_if(found, [](const Op* op) { return op->is(Trait::Optimizer); });
  const bool updates = optimizer != found.end();
  const Op& first = updates ? **optimizer : *found.front();
  (found.size() == 1 ? context.report("the export contains the training op {}", first.type)
                     : context.report("the export contains {} and {}", first.type,
                                      counted(found.size() - 1, "other training op")))
      .at(first)
      .about(operand(first, "Param"))
      .detail(
          updates
              ? "An optimizer op changes its parameter on every run, so the results change from "
                "run to run."
              : "The gradients reach no output, and inference runtimes often lack their kernels.")
      .help(updates ? "export `program.clone(for_test=True)`, taken before the optimizer is added"
                    : "export `program.clone(for_test=True)`, or run `proglint fix`")
      .data("count", found.size());
}

}  // namespace

extern const Rule kRule{
    .name = "training-op-in-inference",
    .group = Group::Roles,
    .severity = Severity::Warning,
    .summary = "An export contains optimizer ops, or gradient ops that reach no output.",
    .why =
        "An optimizer op changes the weights while the model serves, and leftover gradient ops "
        "cost time and may not exist in the runtime. Gradients that are returned, such as the "
        "forces of a molecular model, are intended and are not reported.",
    .example =
        "The program was saved after `minimize`, and pruning left the start of the backward pass.",
    .remedy = "Export a copy made with `clone(for_test=True)`, or a layer in `eval()` mode.",
    .check = check,
};

}  // namespace proglint::rules::training_op_in_inference
