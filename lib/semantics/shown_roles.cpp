#include "semantics/shown_roles.h"

#include <algorithm>

#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/execution_order.h"

namespace proglint {
namespace {

constexpr std::int64_t kBackwardRole = RoleMask::Backward;
constexpr std::int64_t kOptimizeRole = RoleMask::Optimize;

/// What follows a gradient op is backward, until it measures gradients in order to clip them.
void spreadFromGradients(Facts& facts, IdMap<OpId, RoleMask>& roles) {
  const Program& program = facts.program;
  IdMap<VarId, std::int64_t> stages(program.variables.size());
  const auto mark = [&](const Op& op, std::int64_t stage) {
    roles[op.id].bits = stage;
    for (const VarId var : op.writes) stages[var] = var ? stage : 0;
  };
  for (const OpId id : facts.get<ExecutionOrder>().ops()) {
    const Op& op = program[id];
    const OpId owner = program[op.block].owner;
    std::int64_t stage = owner ? roles[owner].bits : 0;
    for (const VarId var : op.reads) stage = std::max(stage, stages[var]);
    if (op.is(Trait::Optimizer) || (stage != 0 && op.is(Trait::Measures) && !owner)) {
      stage = kOptimizeRole;
    }
    if (op.is(Trait::Gradient, Trait::Pops)) stage = kBackwardRole;
    mark(op, stage);
    // PIR's gradient of a loop or branch is another one, known only by what it holds.
    for (OpId around = owner; around && stage != 0 && roles[around].bits == 0;
         around = program[program[around].block].owner) {
      mark(program[around], stage);
    }
  }
}

/// A constant, a list or a seed belongs to the earliest stage that reads it.
void spreadFromReaders(Facts& facts, IdMap<OpId, RoleMask>& roles) {
  const Program& program = facts.program;
  const auto& uses = facts.get<DefUse>();
  const auto order = facts.get<ExecutionOrder>().ops();
  for (std::size_t step = order.size(); step-- > 0;) {
    const Op& op = program[order[step]];
    std::int64_t& stage = roles[op.id].bits;
    if (const OpId owner = program[op.block].owner) stage = std::max(stage, roles[owner].bits);
    const bool isSource = op.is(Trait::Feed, Trait::Parameter, Trait::MakesStack);
    const bool onlyServes = op.reads.empty() || op.is(Trait::Measures, Trait::Glue);
    if (stage == kBackwardRole || isSource || (stage == 0 && !onlyServes)) continue;
    if (op.is(Trait::Optimizer) || op.writes.empty()) continue;
    // A variable that many ops write is not followed, which also keeps the time linear.
    std::optional<std::int64_t> earliest;
    for (const VarId var : op.writes) {
      if (uses.soleWriter(var) != op.id) continue;
      for (const Use& use : uses.readers(var)) {
        earliest = std::min(earliest.value_or(kOptimizeRole), roles[use.op].bits);
      }
    }
    if (earliest.value_or(0) != 0) stage = *earliest;
  }
}

}  // namespace

ShownRoles::ShownRoles(Facts& facts)
    : stored_(facts.get<Roles>()), inferred_(areInferred() ? facts.program.ops.size() : 0) {
  const Program& program = facts.program;
  trains_ = program.has(Trait::Gradient) || program.has(Trait::Optimizer);
  if (!areInferred() || !trains_) return;
  spreadFromGradients(facts, inferred_);
  spreadFromReaders(facts, inferred_);
}

}  // namespace proglint
