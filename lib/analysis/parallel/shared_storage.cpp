#include "analysis/parallel/shared_storage.h"

#include <algorithm>

namespace proglint::parallel {

SharedStorage::SharedStorage(Facts& facts)
    : program_(facts.program),
      lists_(facts.get<PirStorage>()),
      reused_(facts.program.variables.size()) {
  if (!program_.isPir()) return;
  for (const Op& op : program_.ops) {
    const OpSchema* schema = facts.schema(op);
    if (schema == nullptr) continue;
    for (const BufferAlias& alias : schema->inPlace) {
      reuse(op.firstInput(alias.input), op.firstOutput(alias.output));
    }
  }
}

void SharedStorage::reuse(VarId operand, VarId result) {
  if (!operand || !result) return;
  const auto before = members(operand);
  const auto after = members(result);
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (after[i]) reused_[after[i]] = of(before[i]);
  }
  reused_[result] = of(operand);
}

std::span<const VarId> SharedStorage::tensors(std::span<const Slot> slots, std::string_view name,
                                              std::string_view pirName) const {
  const Slot* slot = findSlot(slots, name);
  if (slot == nullptr) slot = findSlot(slots, pirName);
  if (slot == nullptr) return {};
  return slot->vars.size() == 1 && isList(slot->vars[0]) ? members(slot->vars[0]) : slot->vars;
}

}  // namespace proglint::parallel
