#include "analysis/deletion/pir_lifetimes.h"

#include "ops/traits.h"
#include "semantics/busy_lists.h"
#include "semantics/control_flow.h"
#include "semantics/effects.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

class PirLastUses {
 public:
  PirLastUses(Facts& facts, const IdMap<VarId, Fate>& fates)
      : program_(facts.program),
        storage_(facts.get<Storage>()),
        busyLists_(facts.get<BusyLists>()),
        fates_(fates),
        lastUse_(program_.variables.size()) {
    for (const Op& op : program_.ops) {
      const bool runs = !op.is(Trait::NoInstruction);
      for (const Slot& slot : op.inputs) {
        const bool readsData = runs && needsBuffer(facts, op, slot);
        for (const VarId value : slot.vars) useWithMembers(value, op, readsData);
      }
      for (const VarId value : op.writes) useWithMembers(value, op, runs);
    }
  }

  [[nodiscard]] OpId of(VarId root) const { return lastUse_[root]; }

 private:
  void useWithMembers(VarId value, const Op& op, bool touchesData) {
    use(value, op, touchesData);
    if (program_[value].type.kind != VarKind::Vector || busyLists_.isInnerRead(op, value)) return;
    // Taking each member of a long list out with an op of its own must not cost the list each time.
    if (!touchesData && program_[value].block == op.block) return;
    for (const VarId member : storage_.members(value)) use(member, op, touchesData);
  }

  void use(VarId value, const Op& op, bool touchesData) {
    const VarId root = storage_.variable(value);
    if (fates_[root] != Fate::NeverUsed) return;
    const BlockId home = program_[root].block;
    // The op that owns a region holds on to everything that the region names.
    if (home == op.block && !touchesData) return;
    const OpId user = program_.enclosingOp(op.id, home);
    if (user && (!lastUse_[root] || lastUse_[root] < user)) lastUse_[root] = user;
  }

  const Program& program_;
  const Storage& storage_;
  const BusyLists& busyLists_;
  const IdMap<VarId, Fate>& fates_;
  IdMap<VarId, OpId> lastUse_;
};

}  // namespace

FreeList pirFrees(Facts& facts, IdMap<VarId, Fate>& fates) {
  const Program& program = facts.program;
  const auto& storage = facts.get<Storage>();
  for (const Variable& value : program.variables) {
    Fate& rootFate = fates[storage.variable(value.id)];
    if (fates[value.id] == Fate::Kept && rootFate == Fate::NeverUsed) rootFate = Fate::Kept;
  }
  for (const Block& block : program.blocks) {
    const auto loop = block.owner ? loopOf(program, program[block.owner]) : std::nullopt;
    const VarId next = loop ? storage.variable(loop->nextCondition) : VarId();
    if (fates[next] == Fate::NeverUsed && program[next].block == block.id) {
      fates[next] = Fate::NextCondition;
    }
  }
  const PirLastUses lastUses(facts, fates);
  FreeList frees;
  for (const Variable& value : program.variables) {
    const VarId root = storage.variable(value.id);
    Fate& fate = fates[value.id];
    if (fate != Fate::NeverUsed) continue;
    fate = program[root].block == value.block ? fates[root] : Fate::OuterStorage;
    if (fate == Fate::NeverUsed && lastUses.of(root))
      frees.emplace_back(lastUses.of(root), value.id);
  }
  return frees;
}

}  // namespace proglint
