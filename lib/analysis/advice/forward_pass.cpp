#include "analysis/advice/forward_pass.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "analysis/advice/buffer_index.h"
#include "analysis/deletion/eager_deletion.h"
#include "analysis/sizes/flops.h"
#include "ops/traits.h"
#include "semantics/busy_lists.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"

namespace proglint {
namespace {

std::size_t forwardLength(Facts& facts) {
  const Program& program = facts.program;
  const auto& order = facts.get<ExecutionOrder>();
  for (const OpId id : order.ops()) {
    if (program[id].is(Trait::Gradient, Trait::Pops))
      return order.step(program.enclosingOp(id, program.topBlock().id));
  }
  return 0;
}

/// Paddle leaves metrics and the like out of the backward pass. Without roles no op is left out.
void keepPathToLoss(Facts& facts, std::vector<ForwardPass::Step>& steps) {
  const auto isLoss = [&](const ForwardPass::Step& step) {
    const RoleMask role = facts.get<Roles>().of(step.op->id).value_or(RoleMask());
    return role.has(RoleMask::Loss) && role.isForward();
  };
  if (std::ranges::none_of(steps, isLoss)) return;
  IdMap<VarId, bool> leadsToLoss(facts.program.variables.size());
  for (ForwardPass::Step& step : std::views::reverse(steps)) {
    const auto isNeeded = [&](VarId var) { return var && leadsToLoss[var]; };
    if (isLoss(step) || std::ranges::any_of(step.op->writes, isNeeded)) {
      for (const VarId var : step.op->reads) leadsToLoss[var] = true;
    } else {
      step.canRerun = false;
    }
  }
}

std::optional<std::uint32_t> firstGradientRead(Facts& facts, const Variable& var) {
  const FormatRules& format = formatRules(facts.program);
  if (!format.declaresVariables || !var.declared()) return std::nullopt;
  const VarId gradient =
      facts.program.findOwn(var.block, std::string(var.name).append(format.gradientSuffix));
  if (!gradient) return std::nullopt;
  const auto& order = facts.get<ExecutionOrder>();
  for (const Use& use : facts.get<DefUse>().readers(gradient)) {
    if (order.runs(facts.program[use.op].block)) return order.step(use.op);
  }
  return std::nullopt;
}

}  // namespace

ForwardPass::ForwardPass(Facts& facts, const MemoryUsage& usage)
    : steps(forwardLength(facts)), uses(usage.buffers.size()) {
  const auto& order = facts.get<ExecutionOrder>();
  const BufferIndex buffers(facts, usage);
  const auto& busy = facts.get<BusyLists>();
  std::vector<char> isMade(uses.size());
  for (const OpId id : order.ops()) {
    const Op& op = facts.program[id];
    const std::uint32_t at = order.step(id);
    Step later;
    Step& step = at < steps.size() ? steps[at] : later;
    step.op = &op;
    step.isControlFlow = !op.subBlocks.empty() || op.block != facts.program.topBlock().id;
    if (op.is(Trait::NoInstruction) && !op.is(Trait::HandsOn)) continue;
    // The readers of a busy list are not run again, so its members are pinned by the first.
    step.canRerun = !op.is(Trait::Feed, Trait::Reader, Trait::Fetch, Trait::HandsOn) &&
                    std::ranges::none_of(op.reads, [&](VarId var) { return busy.has(var); });
    step.flops = flopsOf(facts, usage.shapes, op);
    for (const Slot& slot : op.inputs) {
      if (slot.vars.empty() || busy.isInnerRead(op, slot.vars.front())) continue;
      const bool readsData = needsBuffer(facts, op, slot);
      buffers.forEach(slot.vars, [&](std::size_t buffer) {
        Uses& use = uses[buffer];
        use.isPinned = use.isPinned || !step.canRerun || step.isControlFlow;
        if (at >= steps.size()) {
          use.firstBackward = use.firstBackward.value_or(at);
          use.isSaved = use.isSaved || readsData;
        } else if (readsData) {
          use.firstForward = use.firstForward.value_or(at);
          use.lastForward = at;
          step.reads.push_back(buffer);
        }
      });
    }
    buffers.forEach(op.writes, [&](std::size_t buffer) {
      if (at < steps.size()) uses[buffer].lastForward = at;
      if (std::exchange(isMade[buffer], 1) == 0) step.makes.push_back(buffer);
    });
  }
  for (std::size_t buffer = 0; buffer < uses.size(); ++buffer) {
    const VarId var = usage.tensors[buffer].var;
    uses[buffer].gradientRead = firstGradientRead(facts, facts.program[var]);
    const Fate fate = facts.get<EagerDeletion>().fate(var);
    if (fate != Fate::Freed && fate != Fate::NeverUsed) uses[buffer].isPinned = true;
  }
  keepPathToLoss(facts, steps);
}

}  // namespace proglint
