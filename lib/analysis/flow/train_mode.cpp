#include "analysis/flow/train_mode.h"

#include <algorithm>

#include "ops/conditional_inputs.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/execution_order.h"
#include "semantics/operands.h"

namespace proglint {
namespace {

bool dropsNothing(Facts& facts, const Op& op) {
  if (op.real("dropout_prob") == 0.0 || op.real("p") == 0.0) return true;
  // Since PIR version 2 the probability is an operand.
  const OpId source = facts.get<DefUse>().soleWriter(op.firstInput("p"));
  return source && facts.program[source].real("value") == 0.0;
}

/// What is computed from stored parameters and constants alone.
IdMap<VarId, bool> weightsAndConstants(Facts& facts) {
  const Program& program = facts.program;
  const auto& uses = facts.get<DefUse>();
  IdMap<VarId, bool> fixed(program.variables.size());
  for (const Variable& var : program.variables) fixed[var.id] = !var.id || var.persistable;
  const auto isFixed = [&](VarId var) -> bool { return fixed[var]; };
  for (const OpId id : facts.get<ExecutionOrder>().ops()) {
    const Op& op = program[id];
    if (!isPure(op) || op.is(Trait::Feed) || !op.subBlocks.empty() ||
        !std::ranges::all_of(op.reads, isFixed)) {
      continue;
    }
    for (const VarId var : op.writes) fixed[var] = fixed[var] || uses.soleWriter(var) == id;
  }
  return fixed;
}

bool startsAsConstant(Facts& facts, VarId var) {
  const auto writers = facts.get<DefUse>().writers(var);
  if (writers.empty() || facts.program[var].persistable) return false;
  const Op& first = facts.program[writers.front().op];
  return isPure(first) && first.reads.empty() && !first.is(Trait::Feed);
}

}  // namespace

TrainModeOps::TrainModeOps(Facts& facts) {
  for (const Op& op : facts.program.ops) {
    if (op.is(Trait::Dropout)) {
      if (!op.flag("is_test") && !dropsNothing(facts, op)) dropouts.push_back(op.id);
    } else if (op.is(Trait::BatchNorm) && usesBatchStatistics(op)) {
      batchNorms.push_back(op.id);
    }
  }
  if (batchNorms.empty()) return;
  const auto fixed = weightsAndConstants(facts);
  std::erase_if(batchNorms, [&](OpId id) {
    const Op& op = facts.program[id];
    const VarId x = operand(op, "X");
    const bool isMeant = (x && fixed[x]) || startsAsConstant(facts, operand(op, "Mean"));
    if (isMeant) standardisers.push_back(id);
    return isMeant;
  });
}

}  // namespace proglint
