#include "analysis/memory/lifetimes.h"

#include <algorithm>
#include <limits>

#include "analysis/deletion/eager_deletion.h"
#include "ops/traits.h"
#include "semantics/busy_lists.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "semantics/storage.h"
#include "support/contains.h"

namespace proglint {
namespace {

using LifetimeId = Id<Lifetime>;

/// Walks the steps once, and stretches a lifetime over each op that touches its buffer.
class LifetimeTracer {
 public:
  explicit LifetimeTracer(Facts& facts)
      : facts_(facts),
        program_(facts.program),
        order_(facts.get<ExecutionOrder>()),
        deletion_(facts.get<EagerDeletion>()),
        storage_(facts.get<Storage>()),
        current_(program_.variables.size()),
        awaitsBroadcast_(program_.variables.size()),
        running_(program_.blocks.size()),
        loops_(program_.blocks.size()),
        holdsUnnamed_(program_.variables.size()) {
    for (const Variable& var : program_.variables) {
      if (var.type.kind != VarKind::Vector) continue;
      const auto members = storage_.members(var.id);
      holdsUnnamed_[var.id] = members.size() < var.type.memberCount || contains(members, VarId());
    }
  }

  std::vector<Lifetime> trace() && {
    for (const OpId id : order_.ops()) visit(program_[id]);
    return std::move(all_);
  }

 private:
  void visit(const Op& op) {
    running_[op.block] = op.id;
    // Making a list, or taking one apart, only gives names.
    if (op.is(Trait::NoInstruction) && !op.reads.empty()) return;
    for (const BlockId inner : op.subBlocks)
      loops_[inner] = op.is(Trait::Loop, Trait::Recurrent) && !op.is(Trait::Gradient)
                          ? op.id
                          : loops_[op.block];
    for (const Slot& slot : op.inputs) {
      // Taking only the shape keeps nothing alive, but an input is there all the same.
      const bool readsData = !slot.vars.empty() && needsBuffer(facts_, op, slot);
      forEachTensor(op, slot.vars, [&](VarId var) {
        if (readsData || !current_[storage_.memory(var)]) touch(var, op, false);
        if (op.is(Trait::Pushes)) keepForBackward(var, order_.ops().size() - 1);
      });
    }
    // What `fetch` gives belongs to the caller.
    if (!op.is(Trait::Fetch))
      forEachTensor(op, op.writes, [&](VarId var) { touch(var, op, true); });
    for (const VarId var : deletion_.frees(op.id)) {
      const LifetimeId id = current_[storage_.memory(var)];
      if (!id) continue;
      all_[id.index()].last = std::max(all_[id.index()].last, order_.lastStep(op.id));
      if (deletion_.freedBy(var) != op.id) awaitsBroadcast_[var] = true;
    }
  }

  template <class Visit>
  void forEachTensor(const Op& op, std::span<const VarId> vars, const Visit& visitOne) {
    for (const VarId var : vars) {
      if (takesMemory(var)) visitOne(var);
      if (program_[var].type.kind != VarKind::Vector) continue;
      if (facts_.get<BusyLists>().isInnerRead(op, var) && !op.is(Trait::Pushes)) continue;
      for (const VarId member : storage_.members(var)) {
        if (takesMemory(member)) visitOne(member);
      }
    }
  }

  [[nodiscard]] bool takesMemory(VarId var) const {
    const Variable& owner = program_[storage_.memory(var)];
    if (owner.type.kind == VarKind::Vector) return holdsUnnamed_[owner.id];
    const bool sparse =
        owner.type.kind == VarKind::SparseCoo || owner.type.kind == VarKind::SparseCsr;
    if (!owner.declared() || !(owner.type.holdsTensors() || sparse)) return false;
    if (deletion_.fate(owner.id) != Fate::Persistable) return true;
    // In PIR the result of any op may be persistable without being a parameter.
    if (formatRules(program_).declaresVariables) return false;
    const OpId writer = facts_.get<DefUse>().soleWriter(owner.id);
    return writer && !program_[writer].is(Trait::NoInstruction);
  }

  void touch(VarId var, const Op& op, bool writes) {
    const VarId owner = storage_.memory(var);
    const BlockId home = program_[owner].block;
    // A gradient block sees the variables of a forward block that has long ended.
    const OpId around = home ? running_[home] : OpId();
    const bool isInside = around && order_.lastStep(around) >= order_.step(op.id);
    const OpId holder = isInside ? around : op.id;
    if (!current_[owner] || awaitsBroadcast_[owner]) begin(owner, op, order_.step(holder), writes);
    Lifetime& life = all_[current_[owner].index()];
    life.last = std::max(life.last, order_.lastStep(holder));
    if (deletion_.fate(var) != Fate::Freed && !holdsUnnamed_[var])
      life.last = std::max(life.last, lastStepOf(program_[var].block));
    if (around && !isInside) keepForBackward(var, order_.lastStep(outermostOp()));
  }

  void begin(VarId owner, const Op& op, std::uint32_t step, bool writes) {
    std::uint32_t first = step;
    if (awaitsBroadcast_[owner]) {
      awaitsBroadcast_[owner] = false;
    } else if (!writes) {
      first = std::min(step, firstStepOf(program_[owner].block));
    } else if (op.is(Trait::Feed)) {
      // Inputs are all there before anything is computed.
      first = std::min(step, firstResult_);
    } else {
      firstResult_ = std::min(step, firstResult_);
    }
    current_[owner] = LifetimeId(all_.size());
    all_.push_back({owner, first, step});
  }

  void keepForBackward(VarId var, std::size_t until) {
    Lifetime& life = all_[current_[storage_.memory(var)].index()];
    life.last = std::max(life.last, static_cast<std::uint32_t>(until));
    if (program_[var].declared()) life.keptByLoop = loops_[program_[var].block];
  }

  [[nodiscard]] OpId outermostOp() const { return running_[program_.topBlock().id]; }

  [[nodiscard]] bool hasSteps(BlockId block) const {
    return order_.runs(block) && !program_[block].ops.empty();
  }
  [[nodiscard]] std::uint32_t firstStepOf(BlockId block) const {
    return hasSteps(block) ? order_.step(program_[block].ops.front().id) : 0;
  }
  [[nodiscard]] std::uint32_t lastStepOf(BlockId block) const {
    return hasSteps(block) ? order_.lastStep(program_[block].ops.back().id) : 0;
  }

  Facts& facts_;
  const Program& program_;
  const ExecutionOrder& order_;
  const EagerDeletion& deletion_;
  const Storage& storage_;
  std::vector<Lifetime> all_;
  IdMap<VarId, LifetimeId> current_;
  /// Shards that were freed and will come back.
  IdMap<VarId, bool> awaitsBroadcast_;
  /// The op of each block that was visited last, and the nearest loop around each block.
  IdMap<BlockId, OpId> running_;
  IdMap<BlockId, OpId> loops_;
  /// PIR lists with members that have no number of their own. The list stands for those.
  IdMap<VarId, bool> holdsUnnamed_;
  std::uint32_t firstResult_ = std::numeric_limits<std::uint32_t>::max();
};

}  // namespace

Lifetimes::Lifetimes(Facts& facts) : all_(LifetimeTracer(facts).trace()) {}

}  // namespace proglint
