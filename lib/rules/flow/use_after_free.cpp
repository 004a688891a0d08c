#include <algorithm>

#include "analysis/deletion/eager_deletion.h"
#include "ops/traits.h"
#include "rules/gates.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "support/contains.h"

namespace proglint::rules::use_after_free {
namespace {

bool readsData(const Facts& facts, const Op& op, const Slot& slot) {
  return needsBuffer(facts, op, slot) && !whyIgnored(facts, op, slot);
}

Finding reportRead(RuleContext& context, const Op& reader, VarId var, const Op& freer) {
  return context
      .report("{} reads `{}` after it is freed", reader.type, context.program[var].displayName())
      .at(reader)
      .about(var)
      .related(freer, fmt::format("{} frees it", freer.type));
}

std::string adviceFor(const Program& program, const Op& reader, const Variable& var) {
  const OpId around = program.enclosingOp(reader.id, var.block);
  const OpId owner = around ? around : program[reader.block].owner;
  if (!owner) return "list it among the inputs of the op that runs this block";
  return fmt::format("list it among the inputs of {} ({})", program[owner].type,
                     formatPlace(placeOf(program[owner])));
}

/// Paddle frees by what a block's own ops list, and does not look into the blocks that they run.
void checkUnlistedReads(RuleContext& context) {
  const Program& program = context.program;
  const auto& order = context.facts.get<ExecutionOrder>();
  const auto& deletion = context.facts.get<EagerDeletion>();
  IdMap<VarId, bool> settled(program.variables.size());
  const auto isGone = [&](VarId var, const Op& op) {
    const OpId freer = deletion.freedBy(var);
    return freer && !settled[var] && order.runs(program[freer].block) &&
           order.lastStep(freer) < order.step(op.id);
  };
  for (const OpId id : order.ops()) {
    const Op& op = program[id];
    if (op.block.index() == 0) continue;
    for (const Slot& slot : op.inputs) {
      // The ops in its block are checked themselves.
      if (repeatsBlockUses(program, op, slot)) continue;
      for (const VarId var : slot.vars) {
        if (!isGone(var, op) || !readsData(context.facts, op, slot)) continue;
        settled[var] = true;
        reportRead(context, op, var, program[deletion.freedBy(var)])
            .detail(
                "The op that runs this block does not list the variable, so Paddle's garbage "
                "collection (eager deletion) frees it after an earlier op.")
            .help(adviceFor(program, op, program[var]));
      }
    }
    for (const VarId var : op.writes) settled[var] = settled[var] || isGone(var, op);
  }
}

/// A loop frees the initial values of its own block as it starts, unless they are fetched.
void checkInitialValue(RuleContext& context, const Op& loop, VarId value) {
  const Program& program = context.program;
  const auto readers = context.facts.get<DefUse>().readers(value);
  const auto isFetch = [&](const Use& use) { return program[use.op].is(Trait::Fetch); };
  if (program[value].block != loop.block ||
      context.facts.get<EagerDeletion>().fate(value) != Fate::Freed ||
      program[value].type.kind != VarKind::DenseTensor || std::ranges::any_of(readers, isFetch)) {
    return;
  }
  for (const Use& use : readers) {
    const Op& reader = program[use.op];
    const OpId user = program.enclosingOp(use.op, loop.block);
    if (!user || user <= loop.id || !readsData(context.facts, reader, reader.inputs[use.slot]))
      continue;
    reportRead(context, reader, value, loop)
        .detail(
            "Paddle 3.3 frees a loop's initial values as the loop starts, even those that later "
            "ops read.")
        .help("start the loop from a copy, such as `paddle.assign(x)`");
    return;
  }
}

void checkLoops(RuleContext& context) {
  IdMap<VarId, bool> seen(context.program.variables.size());
  for (const Op& op : context.program.ops) {
    const auto loop = loopOf(context.program, op);
    if (!loop) continue;
    for (const VarId value : loop->initial) {
      if (!seen[value]) checkInitialValue(context, op, value);
      seen[value] = true;
    }
  }
}

/// PIR notes by value, and not by operand, which tensors an op takes only the shape of.
void checkTwofoldOperands(RuleContext& context) {
  Facts& facts = context.facts;
  const Program& program = context.program;
  for (const Op& op : program.ops) {
    const OpSchema* schema = facts.schema(op);
    if (schema == nullptr || op.inputs.size() < 2 || op.inputs.size() > schema->inputs.size())
      continue;
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
      if (!schema->inputs[i].noNeedBuffer || !op.inputs[i].filled()) continue;
      const VarId value = op.inputs[i].vars.front();
      const auto needsData = [&](const Slot& slot) {
        return contains(slot.vars, value) && readsData(facts, op, slot);
      };
      if (std::ranges::none_of(op.inputs, needsData) || context.hasErrorAt(op) ||
          facts.get<EagerDeletion>().freedBy(value) != op.id)
        continue;
      const OpId writer = facts.get<DefUse>().soleWriter(value);
      if (!writer || program[writer].is(Trait::NoInstruction)) continue;
      context.report("{} reads `{}` after it is freed", op.type, program[value].displayName())
          .at(op)
          .about(value)
          .detail(fmt::format("The value is also the operand `{}`, of which the op needs only the "
                              "shape. Paddle therefore frees it before this op.",
                              op.inputs[i].name))
          .help("give one of the two operands a copy, such as `paddle.assign(x)`");
      break;
    }
  }
}

void check(RuleContext& context) {
  if (formatRules(context.program).positionalOperands) checkTwofoldOperands(context);
  if (context.program.blocks.size() == 1) return;
  if (skipIfFlowIsUnknown(context)) return;
  if (!formatRules(context.program).nestsBlocks) checkUnlistedReads(context);
  checkLoops(context);
}

}  // namespace

extern const Rule kRule{
    .name = "use-after-free",
    .group = Group::Flow,
    .severity = Severity::Error,
    .summary =
        "An op reads a tensor that Paddle's garbage collection (eager deletion) has already freed.",
    .why =
        "Paddle frees a variable after the last op of its own block that lists it, so a sub-block "
        "or gradient block that reads an unlisted variable finds it empty. In PIR, a `while` frees "
        "its initial values even if later ops read them, and an op loses a value that it takes "
        "both for its data and only for its shape. Paddle's errors include `Tensor holds no "
        "memory. Call Tensor::mutable_data firstly`, `is not initialized` and `not in "
        "VariableScope`.",
    .example =
        "A pass adds a residual connection inside a loop body and does not add the tensor to the "
        "`X` of the `while` op.",
    .remedy =
        "List the variable among the inputs of the op that runs the block. In PIR, give the loop a "
        "copy. `proglint why` shows all of a variable's uses.",
    .check = check,
};

}  // namespace proglint::rules::use_after_free
