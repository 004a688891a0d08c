#include "analysis/flow/liveness.h"
#include "rules/gates.h"
#include "semantics/format_rules.h"
#include "support/text.h"

namespace proglint::rules::unused_variable {
namespace {

void check(RuleContext& context) {
  const Program& program = context.program;
  if (!formatRules(program).declaresVariables) return;
  if (skipIfStructureIsBroken(context)) return;
  const auto& unused = context.facts.get<Liveness>().unusedVariables();
  if (unused.empty()) return;
  std::vector<std::string_view> names;
  names.reserve(unused.size());
  for (const VarId var : unused) names.push_back(program[var].name);
  (names.size() == 1 ? context.report("`{}` is declared and never used", names.front())
                     : context.report("{} variables are declared and never used", names.size())
                           .detail(fmt::format("They are {}.", quotedList(names))))
      .at(program[unused.front()].block)
      .about(unused.front())
      .help("this costs only bytes in the file; `proglint fix` removes the declarations")
      .data("variables", names);
}

}  // namespace

extern const Rule kRule{
    .name = "unused-variable",
    .group = Group::Unused,
    .severity = Severity::Note,
    .summary = "A ProgramDesc declares variables that no op uses.",
    .why =
        "They take no memory at run time, but they enlarge the file and show where ops were "
        "pruned. One finding names them all.",
    .example = "Pruning for inference removed the loss ops and left their outputs declared.",
    .remedy = "Nothing is needed; `proglint fix` removes them.",
    .check = check,
};

}  // namespace proglint::rules::unused_variable
