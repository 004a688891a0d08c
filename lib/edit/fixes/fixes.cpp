#include "edit/fixes/fixes.h"

#include <algorithm>

#include "analysis/flow/liveness.h"
#include "analysis/flow/train_mode.h"
#include "analysis/flow/unused_inputs.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/interface.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

Change& recordChange(const FixRound& round, FixKind kind, const Op& op, VarId var) {
  return round.changes.emplace_back(
      Change{.kind = kind,
             .place = round.origins[op.id.index()],
             .opType = std::string(op.type),
             .variable = std::string(var ? round.facts.program[var].displayName() : "")});
}

VarId firstNamed(std::span<const VarId> vars) {
  const auto found = std::ranges::find_if(vars, [](VarId var) { return static_cast<bool>(var); });
  return found == vars.end() ? VarId() : *found;
}

void removeOp(const FixRound& round, FixKind kind, OpId id) {
  const Op& op = round.facts.program[id];
  round.editor.remove(id);
  recordChange(round, kind, op, firstNamed(op.writes));
}

void removeDeclaration(const FixRound& round, FixKind kind, VarId id) {
  const Variable& var = round.facts.program[id];
  round.editor.remove(id);
  round.changes.push_back(
      {.kind = kind, .place = {.block = var.block.index()}, .variable = std::string(var.name)});
}

void stripCallStacks(const FixRound& round) {
  const auto count = std::ranges::count_if(
      round.facts.program.ops, [](const Op& op) { return !op.encodedCallStack.empty(); });
  if (count == 0 || !round.allowed.stripsCallStacks()) return;
  round.editor.removeCallStacks();
  round.changes.push_back({.kind = FixKind::CallStacks, .count = static_cast<std::size_t>(count)});
}

void removeUnusedInputs(const FixRound& round) {
  for (const UnusedInput* input : round.allowed.inputs(round.facts)) {
    const UnusedInput& unused = *input;
    if (round.editor.isRemoved(unused.op)) continue;
    const Op& op = round.facts.program[unused.op];
    // Converters and passes ask for a declared slot without testing that it is there.
    if (round.facts.schema(op)->input(unused.slot->name) != nullptr) {
      round.editor.emptyInput(op.id, unused.slot->name);
    } else {
      round.editor.dropInput(op.id, unused.slot->name);
    }
    recordChange(round, FixKind::UnusedInput, op, firstNamed(unused.slot->vars)).slot =
        unused.slot->name;
  }
}

void removeDeadOps(const FixRound& round) {
  for (const OpId op : round.allowed.deadOps(round.facts)) removeOp(round, FixKind::DeadOp, op);
}

/// A feed that dead ops still read has to wait until they are gone.
void removeUnusedFeeds(const FixRound& round) {
  const Program& program = round.facts.program;
  const auto isGone = [&](const Use& use) { return round.editor.isRemoved(use.op); };
  bool any = false;
  for (const OpId feed : round.facts.get<Liveness>().unusedFeeds()) {
    const VarId fed = firstNamed(program[feed].writes);
    if (!std::ranges::all_of(round.facts.get<DefUse>().readers(fed), isGone)) continue;
    if (round.allowed.isSuppressed("unused-feed", program[feed].type, program[fed].displayName()))
      continue;
    removeOp(round, FixKind::UnusedFeed, feed);
    any = true;
  }
  if (!any) return;
  std::int64_t column = 0;
  for (const Port& input : round.facts.get<Interface>().inputs) {
    if (!input.column || round.editor.isRemoved(input.op)) continue;
    if (*input.column != column) {
      round.editor.setAttribute(input.op, {"col", AttributeType::Int, column});
    }
    ++column;
  }
}

void removeUnusedParameters(const FixRound& round) {
  const Program& program = round.facts.program;
  for (const VarId var : round.allowed.parameters(round.facts)) {
    if (!formatRules(program).declaresVariables) {
      removeOp(round, FixKind::UnusedParameter, round.facts.get<DefUse>().soleWriter(var));
    } else {
      removeDeclaration(round, FixKind::UnusedParameter, var);
    }
  }
}

void removeUnusedVariables(const FixRound& round) {
  for (const VarId var : round.allowed.variables(round.facts)) {
    removeDeclaration(round, FixKind::UnusedVariable, var);
  }
}

/// Like Paddle's own export, this turns on every `is_test` that only training left off.
void setInferenceMode(const FixRound& round) {
  const Program& program = round.facts.program;
  const auto& training = round.facts.get<TrainModeOps>();
  IdMap<OpId, bool> trains(program.ops.size());
  for (const OpId op : training.dropouts) trains[op] = true;
  for (const OpId op : training.batchNorms) trains[op] = true;
  for (const Op& op : program.ops) {
    if (round.editor.isRemoved(op.id) || (!trains[op.id] && op.flag("is_test", true))) continue;
    if (std::ranges::binary_search(training.standardisers, op.id)) continue;
    if (op.is(Trait::Gradient)) {
      throw UsageError("--inference-mode would break " + std::string(op.type) +
                       ", an op of training");
    }
    round.editor.setAttribute(op.id, {"is_test", AttributeType::Bool, std::int64_t{1}});
    if (op.flag("trainable_statistics")) {
      round.editor.setAttribute(op.id,
                                {"trainable_statistics", AttributeType::Bool, std::int64_t{0}});
    }
    recordChange(round, FixKind::InferenceMode, op, {});
  }
}

}  // namespace

void applyFix(FixKind kind, const FixRound& round) {
  switch (kind) {
    case FixKind::CallStacks:
      return stripCallStacks(round);
    case FixKind::UnusedInput:
      return removeUnusedInputs(round);
    case FixKind::DeadOp:
      return removeDeadOps(round);
    case FixKind::UnusedFeed:
      return removeUnusedFeeds(round);
    case FixKind::UnusedParameter:
      return removeUnusedParameters(round);
    case FixKind::UnusedVariable:
      return removeUnusedVariables(round);
    case FixKind::InferenceMode:
      return setInferenceMode(round);
    default:
      return;
  }
}

}  // namespace proglint
