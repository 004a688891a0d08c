#include "semantics/halves.h"

#include <algorithm>

#include "ops/traits.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"

namespace proglint {
namespace {

bool hasInputOfToStatic(const Program& program) {
  return std::ranges::any_of(program.variables, [](const Variable& var) {
    return var.displayName().starts_with("_jst.");
  });
}

/// A ProgramDesc's half keeps the other's blocks, so only the top block tells.
bool goesOneWay(const Program& program) {
  const auto goesBack = [](const Op& op) {
    return op.is(Trait::Gradient) ||
           RoleMask{std::max<std::int64_t>(op.integer("op_role").value_or(0), 0)}.has(
               RoleMask::Backward);
  };
  const auto ops = program.topBlock().ops;
  return std::ranges::all_of(ops, goesBack) || std::ranges::none_of(ops, goesBack);
}

}  // namespace

Halves::Halves(Facts& facts) : isOne(facts.options.partial) {
  const Program& program = facts.program;
  if (program.has(Trait::Fetch) || program.has(Trait::Optimizer)) return;
  if (formatRules(program).declaresVariables) {
    isOne =
        isOne || (!program.has(Trait::Feed) && hasInputOfToStatic(program) && goesOneWay(program));
  } else if (program.has(Trait::HandsOn)) {
    lacksArguments = !program.has(Trait::Feed) && !program.has(Trait::Parameter) &&
                     std::ranges::any_of(program.variables, [](const Variable& var) {
                       return var.id && !var.declared() && var.name.starts_with("%-");
                     });
    isOne = isOne || lacksArguments || (hasInputOfToStatic(program) && goesOneWay(program));
  }
}

}  // namespace proglint
