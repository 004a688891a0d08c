#include "analysis/memory/buffer_owners.h"

#include <algorithm>

#include "semantics/storage.h"

namespace proglint {

namespace {

/// Parameters are left alone: they are loaded one by one before anything fuses them.
void shareFusedBuffers(const Program& program, IdMap<VarId, VarId>& owners) {
  for (const Op& op : program.ops) {
    if (op.type != "coalesce_tensor") continue;
    const VarId fused = op.firstOutput("FusedOutput");
    for (const VarId member : op.output("Output")) {
      if (fused && member && !program[member].persistable) owners[member] = owners[fused];
    }
  }
}

void sharePirValues(Facts& facts, IdMap<VarId, VarId>& owners) {
  const Program& program = facts.program;
  const auto& storage = facts.get<PirStorage>();
  const auto share = [&](VarId result, VarId source) {
    if (result && source) owners[result] = owners[source];
  };
  const auto shareEach = [&](std::span<const VarId> results, std::span<const VarId> sources) {
    for (std::size_t i = 0; i < std::min(results.size(), sources.size()); ++i)
      share(results[i], sources[i]);
  };
  const auto shareSlots = [&](const Op& op, const BufferAlias& alias) {
    const VarId result = op.firstOutput(alias.output);
    const VarId source = op.firstInput(alias.input);
    share(result, source);
    shareEach(storage.members(result), storage.members(source));
  };
  for (const Op& op : program.ops) {
    for (const VarId result : op.writes) {
      if (storage.root(result) != result) share(result, storage.root(result));
    }
    if (op.name == "while" && !op.subBlocks.empty())
      shareEach(program[op.subBlocks.front()].arguments, op.writes);
    const OpSchema* schema = facts.schema(op);
    if (schema == nullptr || !op.name.ends_with('_')) continue;
    for (const BufferAlias& alias : schema->inPlace) shareSlots(op, alias);
    for (const BufferAlias& alias : schema->views) shareSlots(op, alias);
  }
}

}  // namespace

IdMap<VarId, VarId> bufferOwners(Facts& facts) {
  const Program& program = facts.program;
  IdMap<VarId, VarId> owners(program.variables.size());
  for (const Variable& var : program.variables) owners[var.id] = var.id;
  program.isPir() ? sharePirValues(facts, owners) : shareFusedBuffers(program, owners);
  return owners;
}

}  // namespace proglint
