#include "analysis/memory/buffer_owners.h"

#include <algorithm>

#include "analysis/pir_storage.h"

namespace proglint {

IdMap<VarId, VarId> bufferOwners(Facts& facts) {
  const Program& program = facts.program;
  IdMap<VarId, VarId> owners(program.variables.size());
  for (const Variable& var : program.variables) owners[var.id] = var.id;
  if (!program.isPir()) return owners;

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
  return owners;
}

}  // namespace proglint
