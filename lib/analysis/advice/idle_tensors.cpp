#include "analysis/advice/idle_tensors.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <utility>

#include "analysis/advice/buffer_index.h"
#include "analysis/deletion/eager_deletion.h"
#include "analysis/flow/liveness.h"
#include "analysis/flow/unused_inputs.h"
#include "ops/traits.h"
#include "semantics/effects.h"
#include "semantics/execution_order.h"
#include "semantics/interface.h"
#include "support/contains.h"

namespace proglint {
namespace {

class IdleFinder {
 public:
  IdleFinder(Facts& facts, const MemoryUsage& usage)
      : facts_(facts), usage_(usage), index_(facts, usage) {
    for (const UnusedInput& input : facts.get<UnusedInputs>().all) unread_.insert(input.slot);
  }

  [[nodiscard]] IdleTensors find(IdleCause cause) const {
    const std::vector<Needs> needs = needsWithout(cause);
    std::vector<Buffer> freed = usage_.buffers;
    for (std::size_t i = 0; i < freed.size(); ++i) {
      const auto kept = keptBy(usage_.tensors[i].var);
      if (kept ? *kept != cause : !needs[i].isHeldByCause) continue;
      freed[i].last = std::clamp(needs[i].lastUse, freed[i].first, freed[i].last);
    }
    // How many of the first steps are above the new peak.
    std::vector<std::size_t> high(1);
    const std::int64_t peak = peakOf(freed);
    for (const std::int64_t bytes : usage_.aliveBytes)
      high.push_back(high.back() + (bytes > peak ? 1 : 0));

    IdleTensors idle{.cause = cause, .buffers = usage_.buffers};
    for (std::size_t i = 0; i < freed.size(); ++i) {
      const Buffer& held = usage_.buffers[i];
      if (held.bytes == 0 || high[held.last + 1] == high[freed[i].last + 1]) continue;
      idle.tensors.push_back({usage_.tensors[i].var, held.bytes, freed[i].last, held.last});
      idle.buffers[i] = freed[i];
    }
    std::ranges::stable_sort(idle.tensors, std::greater(), &IdleTensor::bytes);
    return idle;
  }

 private:
  struct Needs {
    std::uint32_t lastUse = 0;
    bool isHeldByCause = false;
  };

  [[nodiscard]] std::optional<IdleCause> keptBy(VarId var) const {
    const Fate fate = facts_.get<EagerDeletion>().fate(var);
    if (fate == Fate::Kept || fate == Fate::Persistable) return IdleCause::Kept;
    return std::nullopt;
  }

  [[nodiscard]] std::optional<IdleCause> causeOf(const Op& op, const Slot& slot) const {
    if (!facts_.get<Liveness>().isLive(op.id)) return IdleCause::DeadOp;
    if (unread_.contains(&slot)) return IdleCause::UnreadInput;
    if (op.is(Trait::FillsWithValue) && isOneOf(slot.name, {"X", "x", "Input", "input"}))
      return IdleCause::ShapeOnly;
    if (op.is(Trait::Fetch) && facts_.get<Interface>().outputs.size() > 1) return IdleCause::Output;
    return std::nullopt;
  }

  [[nodiscard]] IdMap<VarId, Needs> needsOfVariablesWithout(IdleCause cause) const {
    const auto& order = facts_.get<ExecutionOrder>();
    IdMap<VarId, Needs> needs(facts_.program.variables.size());
    OpId outermost;
    for (const OpId id : order.ops()) {
      const Op& op = facts_.program[id];
      const bool isInner = op.block != facts_.program.topBlock().id;
      if (!isInner) outermost = id;
      if (op.is(Trait::TakesMember)) continue;
      const auto use = [&](std::span<const VarId> vars) {
        for (const VarId var : vars) needs[var].lastUse = order.lastStep(outermost);
      };
      if (!op.is(Trait::NoInstruction, Trait::Fetch)) use(op.writes);
      for (const Slot& slot : op.inputs) {
        if (slot.vars.empty()) continue;
        const bool isPassedOn = isInner || !op.subBlocks.empty() || op.is(Trait::HandsOn);
        if (!isPassedOn && (op.is(Trait::NoInstruction) || !needsBuffer(facts_, op, slot)))
          continue;
        if (isPassedOn || causeOf(op, slot) != cause) {
          use(slot.vars);
        } else {
          for (const VarId var : slot.vars) needs[var].isHeldByCause = true;
        }
      }
    }
    return needs;
  }

  /// By buffer. The members of a list are visited once, however many ops read it.
  [[nodiscard]] std::vector<Needs> needsWithout(IdleCause cause) const {
    const auto ofVariables = needsOfVariablesWithout(cause);
    std::vector<Needs> needs(usage_.buffers.size());
    for (const Variable& var : facts_.program.variables) {
      const Needs& own = ofVariables[var.id];
      index_.forEach({&var.id, 1}, [&](std::size_t buffer) {
        needs[buffer].lastUse = std::max(needs[buffer].lastUse, own.lastUse);
        needs[buffer].isHeldByCause = needs[buffer].isHeldByCause || own.isHeldByCause;
      });
    }
    return needs;
  }

  Facts& facts_;
  const MemoryUsage& usage_;
  BufferIndex index_;
  std::set<const Slot*> unread_;
};

}  // namespace

std::vector<IdleTensors> findIdleTensors(Facts& facts, const MemoryUsage& usage) {
  const IdleFinder finder(facts, usage);
  std::vector<IdleTensors> found;
  for (const IdleCause cause : {IdleCause::UnreadInput, IdleCause::DeadOp, IdleCause::ShapeOnly,
                                IdleCause::Output, IdleCause::Kept}) {
    IdleTensors idle = finder.find(cause);
    if (!idle.tensors.empty()) found.push_back(std::move(idle));
  }
  return found;
}

}  // namespace proglint
