#include "semantics/effects.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ops/conditional_inputs.h"
#include "ops/traits.h"
#include "semantics/busy_lists.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

/// Notes an access at its op, and at each op around it up to the block that defines the storage.
class AccessLog {
 public:
  explicit AccessLog(Facts& facts)
      : program_(facts.program),
        storage_(facts.get<Storage>()),
        lastBlock_(program_.variables.size()) {}

  void add(const Op& op, VarId value) {
    const VarId var = storage_.tensor(value);
    if (!var) return;
    entries_.emplace_back(op.id, var);
    if (!program_[var].declared() || std::exchange(lastBlock_[var], op.block) == op.block) return;
    for (BlockId block = op.block; block != program_[var].block && program_[block].owner;) {
      const Op& owner = program_[program_[block].owner];
      entries_.emplace_back(owner.id, var);
      block = owner.block;
    }
  }

  void addWithMembers(const Op& op, VarId value) {
    add(op, value);
    for (const VarId member : storage_.originalMembers(value)) add(op, member);
  }

  [[nodiscard]] IdLists<OpId, VarId> lists() const { return {program_.ops.size(), entries_}; }

 private:
  const Program& program_;
  const Storage& storage_;
  IdMap<VarId, BlockId> lastBlock_;
  std::vector<std::pair<OpId, VarId>> entries_;
};

/// For each tensor, the busy lists that it is a member of.
IdLists<VarId, VarId> busyListsByMember(Facts& facts) {
  const auto& storage = facts.get<Storage>();
  std::vector<std::pair<VarId, VarId>> pairs;
  for (const auto& [list, readers] : facts.get<BusyLists>().all()) {
    for (const VarId member : storage.originalMembers(list)) {
      pairs.emplace_back(storage.tensor(member), list);
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return {facts.program.variables.size(), pairs};
}

}  // namespace

bool needsBuffer(const Facts& facts, const Op& op, const Slot& input) {
  const OpSchema* schema = facts.schema(op);
  if (schema == nullptr) return true;
  const SlotSchema* declared = schema->input(input.name);
  if (declared != nullptr && declared->noNeedBuffer) return false;
  return !op.is(Trait::ConditionalInputs) || !takesOnlyShape(facts.opSet.release(), op, input.name);
}

bool knowsInputsRead(const Facts& facts, const Op& op) {
  const OpSchema* schema = facts.schema(op);
  if (schema == nullptr) return false;
  if (schema->kernelInputs != KernelInputs::Unknown) return true;
  if (facts.program.isPir()) {
    return op.is(Trait::TakesYields, Trait::Glue, Trait::Feed, Trait::ViewsPart);
  }
  // With no kernel to ask, an op still finds its inputs by the names that it or its maker gives.
  return schema->described && (!op.is(Trait::Gradient) || !schema->inputs.empty());
}

std::optional<IgnoredInput> whyIgnored(const Facts& facts, const Op& op, const Slot& input) {
  if (op.is(Trait::ConditionalInputs) && passesOver(op, input.name)) {
    return IgnoredInput{.byAttribute = true};
  }
  const OpSchema* schema = facts.schema(op);
  if (!knowsInputsRead(facts, op) || schema == nullptr || input.fromAttribute) return std::nullopt;
  const SlotSchema* declared = schema->input(input.name);
  if (declared == nullptr && facts.program.isPir()) return std::nullopt;
  if (declared == nullptr || !declared->received) return IgnoredInput();
  for (const SlotRivalry& rivalry : schema->rivalries) {
    if (rivalry.loser == input.name && op.firstInput(rivalry.winner)) {
      return IgnoredInput{rivalry.winner};
    }
  }
  return std::nullopt;
}

bool hasSideEffect(const Facts& facts, const Op& op) {
  if (facts.schema(op) == nullptr) return true;
  if (op.is(Trait::BatchNorm) && op.is(Trait::InPlace) && !op.is(Trait::TiesDevices)) {
    return usesBatchStatistics(op);
  }
  if (!op.is(Trait::SelfContained)) return true;
  if (op.writes.empty()) return op.subBlocks.empty() && !op.is(Trait::Yield);
  // A PIR result is a new value, persistable or not.
  const auto isPersistable = [&](VarId var) { return facts.program[var].persistable; };
  return !facts.program.isPir() && std::ranges::any_of(op.writes, isPersistable);
}

bool mayDrawRandomNumbers(const Facts& facts, const Op& op) {
  if (op.is(Trait::Random)) return !op.flag("is_test");
  return facts.schema(op) == nullptr || op.is(Trait::CallsPython);
}

Effects::Effects(Facts& facts) : asListed_(!facts.program.isPir()) {
  if (asListed_) return;
  const auto& storage = facts.get<Storage>();
  const auto& busy = facts.get<BusyLists>();
  const auto listsWith = busyListsByMember(facts);
  AccessLog read(facts);
  AccessLog written(facts);
  for (const Op& op : facts.program.ops) {
    for (const VarId value : op.reads) {
      busy.has(value) ? read.add(op, value) : read.addWithMembers(op, value);
    }
    // Making a list or taking it apart changes none of its members.
    const bool onlyNames = op.is(Trait::NoInstruction) && !op.reads.empty();
    for (const VarId value : op.writes) {
      if (onlyNames && busy.has(value)) written.add(op, value);
      if (onlyNames || facts.program[value].type.kind == VarKind::Null) continue;
      busy.isInnerRead(op, storage.tensor(value)) ? written.add(op, value)
                                                  : written.addWithMembers(op, value);
      if (storage.tensor(value) == value) continue;
      for (const VarId list : listsWith[storage.tensor(value)]) written.add(op, list);
    }
  }
  reads_ = read.lists();
  writes_ = written.lists();
}

}  // namespace proglint
