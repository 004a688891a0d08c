#include "analysis/memory/training_tensors.h"

#include "ops/traits.h"
#include "semantics/roles.h"
#include "semantics/storage.h"
#include "support/contains.h"

namespace proglint {

TrainingTensors::TrainingTensors(Facts& facts)
    : isGradient(facts.program.variables.size()), isOptimizerState(facts.program.variables.size()) {
  const auto& storage = facts.get<Storage>();
  const auto& pairs = facts.get<Roles>().pairs();
  for (const ParameterGradient& pair : pairs) isGradient[storage.memory(pair.gradient)] = true;
  for (const Op& op : facts.program.ops) {
    if (!op.is(Trait::Optimizer)) continue;
    for (const Slot& slot : op.inputs) {
      if (isOneOf(slot.name, {"Param", "Params", "param", "params"})) continue;
      const bool takesGradient = isOneOf(slot.name, {"Grad", "Grads", "grad", "grads"});
      // After clipping or decay the optimizer gets a copy, which is not to be counted again.
      if (takesGradient && !pairs.empty()) continue;
      auto& marks = takesGradient ? isGradient : isOptimizerState;
      for (const VarId var : slot.vars) marks[storage.memory(var)] = true;
    }
  }
  // Each list is visited once, however many ops read it.
  for (const Variable& list : facts.program.variables) {
    const VarId whole = storage.memory(list.id);
    for (const VarId member : storage.members(list.id)) {
      if (isGradient[whole]) isGradient[storage.memory(member)] = true;
      if (isOptimizerState[whole]) isOptimizerState[storage.memory(member)] = true;
    }
  }
}

}  // namespace proglint
