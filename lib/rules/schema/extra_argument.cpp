#include <algorithm>
#include <vector>

#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::extra_argument {
namespace {

void checkSlots(RuleContext& context, const Op& op, const OpSchema& schema) {
  for (const Slot& slot : op.inputs) {
    if (slot.vars.size() < 2) continue;
    const SlotSchema* declared = schema.input(slot.name);
    if (declared == nullptr) continue;
    const bool refused = declared->counted || (slot.name == "Condition" && op.is(Trait::Loop)) ||
                         (slot.name == "Cond" && op.flag("is_scalar_condition"));
    // A gradient op does not declare which of its slots are lists.
    if (!refused && (declared->list || op.is(Trait::Gradient))) continue;
    context
        .report("{} has {} in {}, which takes only one", op.type,
                counted(slot.vars.size(), "variable"), slot.name)
        .at(op)
        .about(slot.vars.back())
        .severity(refused ? Severity::Error : Severity::Warning)
        .detail(refused ? "Paddle refuses the op." : "At best, Paddle ignores all but the first.")
        .help("keep the one that is meant")
        .data("slot", slot.name);
  }
}

/// The predictor builds a graph of the top block, with a node for each result.
void checkRepeatedOutput(RuleContext& context, const Op& op) {
  if (op.writes.size() < 2 || op.block.index() != 0 || !op.subBlocks.empty()) return;
  std::vector<VarId> written(op.writes.begin(), op.writes.end());
  std::erase(written, VarId());
  std::ranges::sort(written);
  const auto repeated = std::ranges::adjacent_find(written);
  if (repeated == written.end() || !context.facts.get<Roles>().isExport()) return;
  context.report("{} writes `{}` twice", op.type, context.program[*repeated].name)
      .at(op)
      .about(*repeated)
      .detail("Paddle's predictor refuses the program.")
      .help("give each output a variable of its own");
}

void checkPirCount(RuleContext& context, const Op& op, std::string_view noun, std::size_t given,
                   std::size_t declared) {
  if (given <= declared) return;
  const bool runs = noun == "operand" && op.is(Trait::IgnoresExtraOperands) &&
                    !context.facts.get<Roles>().isExport();
  context.report("{} has {} but takes only {}", op.type, counted(given, noun), declared)
      .at(op)
      .severity(runs ? Severity::Warning : Severity::Error)
      .detail(runs ? "The executor ignores the extra ones, but the predictor refuses the op."
                   : "Paddle fails when it prepares the op to run.")
      .help("export the model with the release that will run it");
}

void check(RuleContext& context) {
  for (const Op& op : context.program.ops) {
    const OpSchema* schema = context.facts.schema(op);
    if (schema == nullptr || !schema->described) continue;
    if (formatRules(context.program).positionalOperands) {
      checkPirCount(context, op, "operand", op.inputs.size(), schema->inputs.size());
      checkPirCount(context, op, "result", op.outputs.size(), schema->outputs.size());
    } else {
      checkSlots(context, op, *schema);
      checkRepeatedOutput(context, op);
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "extra-argument",
    .group = Group::Schema,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "An op has more inputs or results than it takes.",
    .why =
        "Paddle refuses a PIR op with more operands or results than it declares. In a ProgramDesc, "
        "some slots (named inputs and outputs) that take one variable refuse a second. The others "
        "silently take the first, which is a warning. The predictor refuses an op that has one "
        "variable in two outputs.",
    .example =
        "A pass appends the new input to slot `X` of a `matmul_v2` where it meant to replace the "
        "old one.",
    .remedy = "Keep one variable in the slot.",
    .check = check,
};

}  // namespace proglint::rules::extra_argument
