#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"

namespace proglint::rules::duplicate_variable {
namespace {

std::string describeDeclaration(const Variable& var) {
  return (var.persistable ? "persistable " : "") + formatType(var.type);
}

void reportDeclaredTwice(RuleContext& context, const Variable& first, const Variable& last) {
  const std::string before = describeDeclaration(first);
  const std::string after = describeDeclaration(last);
  // An export's weights file has a record for each persistable variable, and no names.
  const bool breaks = first.type.kind != last.type.kind ||
                      (first.persistable != last.persistable &&
                       (first.persistable || context.facts.get<Roles>().isExport()));
  std::string detail = "Both declarations agree, so it runs.";
  if (before != after) {
    detail = fmt::format("Paddle uses the last declaration, {}, in place of {}.{}", after, before,
                         first.persistable != last.persistable
                             ? " That changes which variables are loaded and kept."
                             : "");
  }
  context.report("`{}` is declared twice in block {}", first.name, first.block.index())
      .at(first.block)
      .about(first.id)
      .severity(breaks ? Severity::Error : Severity::Warning)
      .detail(std::move(detail))
      .help("keep one declaration, or rename one of the two variables");
}

void checkPirValue(RuleContext& context, const Variable& value) {
  const Program& program = context.program;
  if (value.supersededBy) {
    context.report("value {} is defined twice", value.name)
        .at(program[value.supersededBy].block)
        .about(value.name)
        .severity(Severity::Warning)
        .detail("Each op gets the latest definition before it.")
        .help("give each result a number of its own");
  }
}

void checkPirParameters(RuleContext& context) {
  const Program& program = context.program;
  for (const Op& op : program.topBlock().ops) {
    if (!op.is(Trait::Parameter) || op.writes.empty()) continue;
    const Variable& value = program[op.writes.front()];
    const VarId last = program.findOwn(op.block, value.label);
    if (!last || last == value.id || !value.persistable || !program[last].persistable) continue;
    const bool exported = context.facts.get<Roles>().isExport();
    context.report("parameter `{}` is declared twice", value.label)
        .at(op)
        .about(value.id)
        .severity(exported ? Severity::Error : Severity::Warning)
        .detail(
            "The predictor looks for a stored tensor for each declaration in the weights file, and "
            "fails.")
        .help("keep one parameter op, and let all readers use its result");
  }
}

void check(RuleContext& context) {
  const Program& program = context.program;
  for (const Variable& var : program.variables) {
    if (!formatRules(program).declaresVariables) {
      checkPirValue(context, var);
    } else if (var.supersededBy && !program[var.supersededBy].supersededBy) {
      reportDeclaredTwice(context, var, program[var.supersededBy]);
    }
  }
  if (program.has(Trait::Parameter)) checkPirParameters(context);
}

}  // namespace

extern const Rule kRule{
    .name = "duplicate-variable",
    .group = Group::Structure,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A block declares one name twice.",
    .why =
        "Paddle silently keeps the last declaration. That is harmless, and a warning, unless the "
        "two differ in kind or in being persistable: then the weights file no longer lines up with "
        "the program, or a parameter is freed after its last use. Paddle may then fail with `Not "
        "allowed to load partial data via load_combine_op`.",
    .example =
        "Two programs are merged, and a temporary of the second has the name of a bias of the "
        "first.",
    .remedy = "Give the programs' variables distinct prefixes before merging them.",
    .check = check,
};

}  // namespace proglint::rules::duplicate_variable
