#include "rules/shape_findings.h"

#include <algorithm>

namespace proglint {

void reportProblems(RuleContext& context, ShapeProblem::Kind kind, std::string_view help) {
  for (const ShapeProblem& problem : context.facts.get<Shapes>().problems()) {
    const Op& op = context.program[problem.op];
    if (problem.kind != kind || context.hasErrorAt(op)) continue;
    Finding finding = context.report(problem.message);
    finding.at(op).help(std::string(help));
    if (problem.var) finding.about(context.program[problem.var].name);
  }
}

bool hasFaultUpToHere(RuleContext& context) {
  return context.hasErrorIn(Group::Structure) || context.hasErrorIn(Group::Schema) ||
         std::ranges::any_of(context.facts.get<Shapes>().problems(), [](const auto& problem) {
           return problem.kind != ShapeProblem::Kind::Baked;
         });
}

Finding reportStale(RuleContext& context, const StaleDeclaration& stale, std::string_view declared,
                    std::string_view computed) {
  const Op& op = context.program[stale.op];
  Finding finding =
      context.report("`{}` is declared as {}, but {} makes it {}",
                     context.program[stale.var].displayName(), declared, op.type, computed);
  return finding.at(op)
      .about(stale.var)
      .help("export the model again, or correct the declaration")
      .data("declared", declared)
      .data("computed", computed);
}

}  // namespace proglint
