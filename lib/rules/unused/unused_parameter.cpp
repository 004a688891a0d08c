#include "rules/gates.h"
#include "semantics/def_use.h"
#include "support/checked.h"
#include "support/text.h"

namespace proglint::rules::unused_parameter {
namespace {

void check(RuleContext& context) {
  const Program& program = context.program;
  const Liveness* liveness = livenessOrSkip(context);
  if (liveness == nullptr || liveness->unusedParameters().empty()) return;
  std::vector<std::string_view> names;
  std::int64_t bytes = 0;
  for (const VarId var : liveness->unusedParameters()) {
    names.push_back(program[var].displayName());
    bytes = saturatingAdd(bytes, byteSize(program[var].type).value_or(0));
  }
  const Variable& first = program[liveness->unusedParameters().front()];
  Finding finding = names.size() == 1
                        ? context.report("parameter `{}` is never read", names.front())
                        : context.report("{} parameters are never read", names.size());
  const OpId definition = context.facts.get<DefUse>().soleWriter(first.id);
  (definition ? finding.at(program[definition]) : finding.at(first.block))
      .about(first.id)
      .detail(fmt::format("{} ({}) {} stored, shipped and loaded, but never used.",
                          quotedList(names), formatBytes(bytes), names.size() == 1 ? "is" : "are"))
      .help("`proglint fix` removes unused parameters from the program and its weights")
      .data("parameters", names)
      .data("bytes", bytes);
}

}  // namespace

extern const Rule kRule{
    .name = "unused-parameter",
    .group = Group::Unused,
    .severity = Severity::Warning,
    .summary = "An export stores parameters that no op reads.",
    .why =
        "They enlarge the weights file and are loaded on every start. One finding names them all, "
        "with their bytes.",
    .example =
        "An auxiliary head that only training uses is still a member of the layer when it is "
        "exported.",
    .remedy =
        "Delete the sublayer before exporting, or run `proglint fix` on the program and its "
        "weights.",
    .check = check,
};

}  // namespace proglint::rules::unused_parameter
