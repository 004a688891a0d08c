#include "semantics/interface.h"

#include <algorithm>

#include "ops/traits.h"

namespace proglint {

Interface::Interface(Facts& facts) {
  const Program& program = facts.program;
  const auto port = [&](const Op& op, std::span<const VarId> vars) {
    const VarId var = vars.empty() ? VarId() : vars.front();
    const auto ownName = program.isPir() ? op.text("name") : std::nullopt;
    return Port{op.id, var, ownName.value_or(program[var].displayName()), op.integer("col")};
  };
  for (const Op& op : program.topBlock().ops) {
    if (op.is(Trait::Feed)) {
      const Port input = port(op, op.writes);
      if (!program.isPir() || !program[input.var].persistable) inputs.push_back(input);
    } else if (op.is(Trait::Fetch)) {
      outputs.push_back(port(op, op.reads));
    }
  }
  std::ranges::stable_sort(inputs, {}, &Port::column);
  std::ranges::stable_sort(outputs, {}, &Port::column);
}

}  // namespace proglint
