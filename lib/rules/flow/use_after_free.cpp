#include <algorithm>

#include "analysis/deletion/eager_deletion.h"
#include "rules/context.h"
#include "semantics/def_use.h"
#include "semantics/execution_order.h"

namespace proglint::rules::use_after_free {
namespace {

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
void checkProgramDesc(RuleContext& context) {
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
      // An op that runs a block lists its inputs for the ops in it, which are checked themselves.
      if (!op.subBlocks.empty() && slot.name != "Cond" && slot.name != "Condition") continue;
      for (const VarId var : slot.vars) {
        if (!isGone(var, op) || !needsBuffer(context.facts, op, slot)) continue;
        settled[var] = true;
        reportRead(context, op, var, program[deletion.freedBy(var)])
            .detail(
                "The op that runs this block does not list the variable, so eager deletion takes "
                "an earlier op for its last user.")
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
  const auto isFetch = [&](const Use& use) { return program[use.op].name == "fetch"; };
  if (program[value].block != loop.block ||
      context.facts.get<EagerDeletion>().fate(value) != Fate::Freed ||
      program[value].type.kind != VarKind::DenseTensor || std::ranges::any_of(readers, isFetch)) {
    return;
  }
  for (const Use& use : readers) {
    const Op& reader = program[use.op];
    const OpId user = program.enclosingOp(use.op, loop.block);
    if (!user || user <= loop.id || !needsBuffer(context.facts, reader, reader.inputs[use.slot]))
      continue;
    reportRead(context, reader, value, loop)
        .detail(
            "Paddle 3.3 frees a loop's initial values as the loop starts, even those that later "
            "ops read.")
        .help("start the loop from a copy, such as `paddle.assign(x)`");
    return;
  }
}

void checkPir(RuleContext& context) {
  IdMap<VarId, bool> seen(context.program.variables.size());
  for (const Op& op : context.program.ops) {
    if (op.type != "pd_op.while" || op.reads.empty()) continue;
    for (const VarId value : op.reads.subspan(1)) {
      if (!seen[value]) checkInitialValue(context, op, value);
      seen[value] = true;
    }
  }
}

void check(RuleContext& context) {
  if (context.program.blocks.size() == 1) return;
  if (context.skipIfStructureIsBroken()) return;
  context.program.isPir() ? checkPir(context) : checkProgramDesc(context);
}

}  // namespace

extern const Rule kRule{
    .name = "use-after-free",
    .group = Group::Flow,
    .severity = Severity::Error,
    .summary = "An op reads a tensor that eager deletion has already freed.",
    .why =
        "Paddle frees a variable after the last op of its own block that lists it, so a sub-block "
        "or gradient block that reads an unlisted variable finds it empty. In PIR, a `while` frees "
        "its initial values even if later ops read them.",
    .example =
        "A pass adds a residual connection inside a loop body and does not add the tensor to the "
        "`X` of the `while` op.",
    .remedy =
        "List the variable among the inputs of the op that runs the block. In PIR, give the loop a "
        "copy. `proglint why` shows all of a variable's uses.",
    .check = check,
};

}  // namespace proglint::rules::use_after_free
