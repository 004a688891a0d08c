#include "analysis/parallel/gradients.h"

#include <algorithm>

#include "ops/traits.h"
#include "semantics/busy_lists.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "semantics/storage.h"

namespace proglint::parallel {

Updates::Updates(Facts& facts) {
  const auto& storage = facts.get<Storage>();
  const auto& busy = facts.get<BusyLists>();
  for (const Op& op : facts.program.ops) {
    if (!op.is(Trait::Optimizer)) continue;
    // Of many updates of one long list, the first and the last stand for all.
    if (std::ranges::any_of(op.reads, [&](VarId var) { return busy.isInnerRead(op, var); }))
      continue;
    auto parameters = storage.tensorsIn(op.inputs, "Param");
    auto gradients = storage.tensorsIn(op.inputs, "Grad");
    if (parameters.empty()) {
      parameters = storage.tensorsIn(op.inputs, "Params");
      gradients = storage.tensorsIn(op.inputs, "Grads");
    }
    for (std::size_t i = 0; i < std::min(parameters.size(), gradients.size()); ++i) {
      if (parameters[i] && gradients[i]) {
        all.push_back({op.id, storage.tensor(parameters[i]), gradients[i]});
      }
    }
  }
}

Gradients::Gradients(Facts& facts) {
  const Program& program = facts.program;
  const auto add = [&](const Gradient& gradient) {
    (program[gradient.var].type.kind == VarKind::DenseTensor ? dense : sparse).push_back(gradient);
  };
  if (!formatRules(program).listsGradients) {
    for (const Update& update : facts.get<Updates>().all) {
      add({program[update.parameter].displayName(), update.gradient, update.op});
    }
    return;
  }
  for (const ParameterGradient& pair : facts.get<Roles>().pairs()) {
    if (program[pair.gradient].declared() && program[pair.op].block == program.topBlock().id) {
      add({pair.parameterName, pair.gradient, pair.op});
    }
  }
}

}  // namespace proglint::parallel
