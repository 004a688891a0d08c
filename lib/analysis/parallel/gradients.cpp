#include "analysis/parallel/gradients.h"

#include <algorithm>

#include "analysis/parallel/shared_storage.h"
#include "semantics/op_classes.h"
#include "semantics/roles.h"

namespace proglint::parallel {

Updates::Updates(Facts& facts) {
  const auto& storage = facts.get<SharedStorage>();
  for (const Op& op : facts.program.ops) {
    if (!isOptimizerOp(op)) continue;
    auto parameters = storage.tensors(op.inputs, "Param", "param");
    auto gradients = storage.tensors(op.inputs, "Grad", "grad");
    if (parameters.empty()) {
      parameters = storage.tensors(op.inputs, "Params", "params");
      gradients = storage.tensors(op.inputs, "Grads", "grads");
    }
    for (std::size_t i = 0; i < std::min(parameters.size(), gradients.size()); ++i) {
      if (parameters[i] && gradients[i]) {
        all.push_back({op.id, storage.of(parameters[i]), gradients[i]});
      }
    }
  }
}

Gradients::Gradients(Facts& facts) {
  const Program& program = facts.program;
  const auto add = [&](const Gradient& gradient) {
    (program[gradient.var].type.kind == VarKind::DenseTensor ? dense : sparse).push_back(gradient);
  };
  if (program.isPir()) {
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
