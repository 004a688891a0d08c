#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"

namespace proglint::rules::overwritten_value {
namespace {

/// Constants that declare a variable, ops that only place it in memory, and by-products are
/// overwritten on purpose.
bool computesValue(const Facts& facts, const Op& op, const Slot& output) {
  const OpSchema* schema = facts.schema(op);
  if (schema == nullptr || op.reads.empty() || !op.subBlocks.empty() ||
      op.is(Trait::Communicates) || op.is(Trait::SharesMemory, Trait::Placeholder)) {
    return false;
  }
  const SlotSchema* declared = schema->output(output.name);
  return op.is(Trait::Gradient) ||
         (declared != nullptr && !declared->optional && declared == &schema->outputs.front());
}

void check(RuleContext& context) {
  const Program& program = context.program;
  if (!formatRules(program).declaresVariables) return;
  struct Write {
    const Op* op = nullptr;
    const Slot* slot = nullptr;
  };
  IdMap<VarId, Write> unread(program.variables.size());
  for (const OpId id : context.facts.get<ExecutionOrder>().ops()) {
    const Op& op = program[id];
    // A `data` op only names the input that a feed op has filled.
    if (op.reads.empty() && op.writes.size() == 1 && op.text("name") == program[op.writes[0]].name)
      continue;
    for (const VarId var : op.reads) unread[var] = {};
    for (const Slot& slot : op.outputs) {
      for (const VarId var : slot.vars) {
        const Write earlier = std::exchange(unread[var], {&op, &slot});
        if (earlier.op == nullptr || earlier.op == &op || earlier.op->block != op.block ||
            !op.subBlocks.empty() || program[var].persistable ||
            program[var].type.kind != VarKind::DenseTensor ||
            !computesValue(context.facts, *earlier.op, *earlier.slot)) {
          continue;
        }
        context
            .report("{} writes `{}`, which is written again before it is read", earlier.op->type,
                    program[var].name)
            .at(*earlier.op)
            .about(var)
            .related(op, fmt::format("{} overwrites it", op.type))
            .detail(
                "The first result is lost, and Paddle's executor and passes can fail on two "
                "writers of one variable.")
            .help("remove the first op, or give one of the two results another name");
      }
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "overwritten-value",
    .group = Group::Flow,
    .severity = Severity::Warning,
    .summary = "A result is written again before any op has read it.",
    .why =
        "The first op's result is lost, which usually means that an op was meant to be removed or "
        "its output renamed. Writes in different branches, loop-carried values, in-place ops and "
        "constants that only initialise a variable are not reported. Paddle may fail with "
        "`DataType should be indicated by input Variable`.",
    .example =
        "A pass replaces a `sigmoid` by a `relu` with the same output, and leaves the `sigmoid` in "
        "place.",
    .remedy = "Remove the first op, or rename one of the outputs.",
    .check = check,
};

}  // namespace proglint::rules::overwritten_value
