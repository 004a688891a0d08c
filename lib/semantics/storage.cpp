#include "semantics/storage.h"

#include <algorithm>
#include <utility>

#include "ops/traits.h"
#include "semantics/operands.h"

namespace proglint {

Storage::Storage(Facts& facts) : program_(facts.program) {
  if (!program_.isPir() && !program_.has(Trait::Fuses)) return;
  findVariables();
  for (const Op& op : program_.ops) {
    for (const VarId result : op.writes) {
      if (variable(result) != result) link(memories_, result, memory(variable(result)));
    }
    if (op.is(Trait::Loop) && !op.subBlocks.empty()) {
      shareMemory(op.writes, program_[op.subBlocks.front()].arguments);
    }
    if (op.is(Trait::Fuses)) shareFusedBuffer(op);
    const OpSchema* schema = facts.schema(op);
    if (op.is(Trait::InPlace) && schema != nullptr) shareOperands(op, *schema);
  }
}

void Storage::link(Links& links, VarId from, VarId to) {
  if (!from || !to) return;
  if (links.size() == 0) links = Links(program_.variables.size());
  links[from] = to;
}

void Storage::findVariables() {
  for (const Op& op : program_.ops) {
    if (op.reads.empty() || op.writes.empty()) continue;
    const VarId first = variable(op.reads.front());
    if (op.is(Trait::MakesList)) {
      members_[op.writes.front()].assign(op.reads.begin(), op.reads.end());
    } else if (op.is(Trait::SplitsList)) {
      std::int64_t position = 0;
      for (const VarId result : op.writes) takeMember(first, position++, result);
    } else if (op.is(Trait::TakesMember)) {
      takeMember(first, op.integer("index").value_or(-1), op.writes.front());
    } else if (op.is(Trait::ReturnsArray)) {
      link(variables_, op.writes.front(), first);
    }
  }
}

void Storage::takeMember(VarId list, std::int64_t position, VarId result) {
  std::vector<VarId>& known = members_[list];
  if (known.empty()) known.resize(program_[list].type.memberCount);
  if (position < 0 || std::cmp_greater_equal(position, known.size())) return;
  if (known[position]) {
    link(variables_, result, variable(known[position]));
  } else if (program_[result].block == program_[list].block) {
    known[position] = result;
  } else {
    link(variables_, result, list);
  }
}

void Storage::shareTensor(VarId operand, VarId result) {
  if (!operand || !result) return;
  const auto before = originalMembers(operand);
  const auto after = originalMembers(result);
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    link(tensors_, after[i], tensor(before[i]));
  }
  link(tensors_, result, tensor(operand));
}

void Storage::shareMemory(std::span<const VarId> sources, std::span<const VarId> results) {
  for (std::size_t i = 0; i < std::min(sources.size(), results.size()); ++i) {
    link(memories_, results[i], memory(sources[i]));
  }
}

void Storage::shareOperands(const Op& op, const OpSchema& schema) {
  for (const BufferAlias& alias : schema.inPlace) {
    shareTensor(op.firstInput(alias.input), op.firstOutput(alias.output));
  }
  for (const auto* aliases : {&schema.inPlace, &schema.views}) {
    for (const auto& [input, output] : *aliases) {
      shareMemory(op.input(input), op.output(output));
      shareMemory(members(op.firstInput(input)), members(op.firstOutput(output)));
    }
  }
}

/// Parameters are left alone: they are loaded one by one before anything fuses them.
void Storage::shareFusedBuffer(const Op& op) {
  const VarId fused = op.firstOutput("FusedOutput");
  for (const VarId member : op.output("Output")) {
    if (!program_[member].persistable) link(memories_, member, memory(fused));
  }
}

std::span<const VarId> Storage::members(VarId list) const {
  if (!isList(list)) return {};
  const auto found = members_.find(list);
  return found == members_.end() ? std::span<const VarId>() : found->second;
}

std::span<const VarId> Storage::tensorsIn(std::span<const Slot> slots,
                                          std::string_view name) const {
  const Slot* slot = findSlotInEitherFormat(slots, name);
  if (slot == nullptr) return {};
  const bool holdsList = slot->vars.size() == 1 && isList(slot->vars.front());
  return holdsList ? originalMembers(slot->vars.front()) : slot->vars;
}

}  // namespace proglint
