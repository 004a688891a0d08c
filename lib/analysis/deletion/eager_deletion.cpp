#include "analysis/deletion/eager_deletion.h"

#include <algorithm>

#include "analysis/deletion/pir_lifetimes.h"
#include "analysis/deletion/skip_lists.h"
#include "ops/traits.h"
#include "semantics/effects.h"

namespace proglint {
namespace {

IdMap<VarId, bool> unpersistedVariables(const Facts& facts) {
  const Program& program = facts.program;
  IdMap<VarId, bool> unpersisted(program.variables.size());
  for (const std::string& name : facts.options.unpersist) {
    const NameTable::Key key(name);
    for (const Block& block : program.blocks) unpersisted[program.names.find(block.id, key)] = true;
  }
  return unpersisted;
}

/// NeverUsed stands for "may be freed" until an op is found that frees it.
IdMap<VarId, Fate> fatesByDeclaration(Facts& facts, const IdMap<VarId, bool>& unpersisted) {
  const Program& program = facts.program;
  const auto& skipLists = facts.get<SkipLists>();
  const auto fateOf = [&](const Variable& var) {
    if (!var.declared()) return Fate::Undeclared;
    if (var.persistable && !unpersisted[var.id]) return Fate::Persistable;
    if (!var.type.holdsTensors()) return Fate::NotATensor;
    return skipLists.keeper(var.id) ? Fate::SkipList : Fate::NeverUsed;
  };
  IdMap<VarId, Fate> fates(program.variables.size());
  for (const Variable& var : program.variables) fates[var.id] = fateOf(var);
  for (const std::string& name : facts.options.keep) {
    Fate& fate = fates[program.findOwn(program.topBlock().id, name)];
    if (fate == Fate::NeverUsed) fate = Fate::Kept;
  }
  return fates;
}

FreeList programDescFrees(const Facts& facts, const IdMap<VarId, Fate>& fates,
                          const IdMap<VarId, bool>& unpersisted) {
  const Program& program = facts.program;
  FreeList frees;
  IdMap<VarId, OpId> lastUse(program.variables.size());
  IdMap<VarId, bool> wasBroadcast(program.variables.size());
  for (const Block& block : program.blocks) {
    // Gradient blocks sometimes declare `@EMPTY@`, and Paddle then frees it like any other name.
    const VarId declaredEmpty = program.findOwn(block.id, kEmptyVarName);
    const auto use = [&](VarId var, const Op& op) {
      if (!var) var = declaredEmpty;
      if (fates[var] == Fate::NeverUsed && program[var].block == block.id) lastUse[var] = op.id;
    };
    for (const Op& op : block.ops) {
      if (facts.options.shard && op.is(Trait::BringsShard)) {
        for (const VarId var : op.reads) {
          if (!unpersisted[var] || program[var].block != block.id) continue;
          // Whatever came before the first broadcast is part of the first life.
          if (wasBroadcast[var] && lastUse[var])
            frees.emplace_back(std::exchange(lastUse[var], {}), var);
          wasBroadcast[var] = true;
        }
      }
      for (const Slot& slot : op.inputs) {
        if (slot.vars.empty() || !needsBuffer(facts, op, slot)) continue;
        for (const VarId var : slot.vars) use(var, op);
      }
      for (const VarId var : op.writes) use(var, op);
    }
  }
  for (const Variable& var : program.variables) {
    if (lastUse[var.id]) frees.emplace_back(lastUse[var.id], var.id);
  }
  return frees;
}

}  // namespace

EagerDeletion::EagerDeletion(Facts& facts) : freedBy_(facts.program.variables.size()) {
  const Program& program = facts.program;
  const auto unpersisted = unpersistedVariables(facts);
  fates_ = fatesByDeclaration(facts, unpersisted);
  const FreeList list =
      program.isPir() ? pirFrees(facts, fates_) : programDescFrees(facts, fates_, unpersisted);
  for (const auto& [op, var] : list) {
    fates_[var] = Fate::Freed;
    freedBy_[var] = op;
  }
  frees_ = {program.ops.size(), list};
  for (const Op& op : program.ops) {
    std::ranges::sort(frees_[op.id], {}, [&](VarId var) { return program[var].name; });
  }
}

}  // namespace proglint
