#include "edit/fixes/fixes.h"

#include <algorithm>
#include <map>

#include "analysis/flow/liveness.h"
#include "analysis/flow/train_mode.h"
#include "analysis/flow/unused_inputs.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/interface.h"
#include "semantics/parameters.h"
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
  if (count == 0) return;
  round.editor.removeCallStacks();
  round.changes.push_back({.kind = FixKind::CallStacks, .count = static_cast<std::size_t>(count)});
}

void removeUnusedInputs(const FixRound& round) {
  for (const UnusedInput& unused : round.facts.get<UnusedInputs>().all) {
    if (!unused.removable || round.editor.isRemoved(unused.op)) continue;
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

/// What the ops of a block with no owner name. The predictor still builds a graph of such a block,
/// and can crash if the op that wrote one of these is gone.
IdMap<VarId, bool> namedInStrandedBlocks(const Program& program) {
  IdMap<VarId, bool> named(program.variables.size());
  for (const Block& block : program.blocks) {
    if (block.ops.empty() || program.enclosingOp(block.ops.front().id, program.topBlock().id)) {
      continue;
    }
    for (const Op& op : block.ops) {
      for (const VarId var : op.reads) named[var] = static_cast<bool>(var);
      for (const VarId var : op.writes) named[var] = static_cast<bool>(var);
    }
  }
  return named;
}

void removeDeadOps(const FixRound& round) {
  const Program& program = round.facts.program;
  const IdMap<VarId, bool> stranded = namedInStrandedBlocks(program);
  const auto mustStay = [&](OpId op) {
    return std::ranges::any_of(program[op].writes, [&](VarId var) { return stranded[var]; });
  };
  for (const std::vector<OpId>& region : round.facts.get<Liveness>().deadRegions()) {
    if (std::ranges::any_of(region, mustStay)) continue;
    for (const OpId op : region) removeOp(round, FixKind::DeadOp, op);
  }
}

/// A feed that dead ops still read has to wait until they are gone.
void removeUnusedFeeds(const FixRound& round) {
  const Program& program = round.facts.program;
  const auto isGone = [&](const Use& use) { return round.editor.isRemoved(use.op); };
  bool any = false;
  for (const OpId feed : round.facts.get<Liveness>().unusedFeeds()) {
    const VarId fed = firstNamed(program[feed].writes);
    if (!std::ranges::all_of(round.facts.get<DefUse>().readers(fed), isGone)) continue;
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

/// Persistable declarations of one name share their storage, and the predictor loads only those
/// of block 0, so they go together or not at all.
std::vector<VarId> wholeParameters(const Program& program, std::vector<VarId> unused) {
  if (program.isPir() || program.blocks.size() == 1) return unused;
  std::map<std::string_view, std::int64_t> stillDeclared;
  for (const VarId var : unused) --stillDeclared[program[var].name];
  for (const Variable& var : program.variables) {
    if (!var.persistable || var.supersededBy) continue;
    if (const auto entry = stillDeclared.find(var.name); entry != stillDeclared.end()) {
      ++entry->second;
    }
  }
  std::erase_if(unused, [&](VarId var) { return stillDeclared[program[var].name] > 0; });
  return unused;
}

/// The predictor and `paddle.jit.load` fail on a weights file with no record.
void spareLastParameter(Facts& facts, std::vector<VarId>& unused) {
  const Program& program = facts.program;
  const std::vector<Parameter>& all = facts.get<Parameters>().all;
  const auto isUnused = [&](const Parameter& one) {
    return std::ranges::binary_search(unused, one.var);
  };
  if (all.empty() || !std::ranges::all_of(all, isUnused)) return;
  const auto smallest = std::ranges::min_element(
      all, {}, [&](const Parameter& one) { return byteSize(program[one.var].type); });
  std::erase_if(unused, [&](VarId var) { return program[var].displayName() == smallest->name; });
}

void removeUnusedParameters(const FixRound& round) {
  const Program& program = round.facts.program;
  auto unused = wholeParameters(program, round.facts.get<Liveness>().unusedParameters());
  std::ranges::sort(unused);
  spareLastParameter(round.facts, unused);
  for (const VarId var : unused) {
    if (program.isPir()) {
      removeOp(round, FixKind::UnusedParameter, round.facts.get<DefUse>().soleWriter(var));
    } else {
      removeDeclaration(round, FixKind::UnusedParameter, var);
    }
  }
}

void removeUnusedVariables(const FixRound& round) {
  for (const VarId var : round.facts.get<Liveness>().unusedVariables()) {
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
    case FixKind::Rename:
      return;
  }
}

}  // namespace proglint
