#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::bad_op_role_var {
namespace {

void check(RuleContext& context) {
  const Program& program = context.program;
  const auto& roles = context.facts.get<Roles>();
  for (const Op& op : program.ops) {
    // Only backward ops are asked for pairs; RPC ops keep other names in the attribute.
    const auto role = roles.of(op.id);
    if (!role || !role->has(RoleMask::Backward)) continue;
    const auto names = op.texts("op_role_var");
    if (names.size() % 2 == 0) continue;
    context
        .report("{} has {} in op_role_var, which must hold pairs", op.type,
                counted(names.size(), "name"))
        .at(op)
        .about(names.back())
        .detail(
            "On one device Paddle ignores the list, but on several devices it stops when it "
            "collects the gradients to all-reduce.")
        .help("list each parameter followed by its gradient")
        .data("names", names);
  }
  // Under sharding, each rank declares only the parameters that it owns.
  if (roles.kind() == ProgramKind::Inference || program.has(Trait::BringsShard)) return;
  for (const ParameterGradient& pair : roles.pairs()) {
    if (pair.parameter && pair.gradient) continue;
    const Op& op = program[pair.op];
    const std::string_view unknown = pair.parameter ? pair.gradientName : pair.parameterName;
    context.report("op_role_var of {} names `{}`, which is not declared", op.type, unknown)
        .at(op)
        .about(unknown)
        .severity(Severity::Warning)
        .detail("On several devices the real gradient would not be all-reduced.")
        .help("rename variables in op_role_var too");
  }
}

}  // namespace

extern const Rule kRule{
    .name = "bad-op-role-var",
    .group = Group::Roles,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A backward op's list of (parameter, gradient) pairs is malformed.",
    .why =
        "Data-parallel training finds the gradients to all-reduce in `op_role_var`. On one device "
        "Paddle ignores the list, so the fault shows only on several devices. An odd length is an "
        "error, and a name that is not declared is a warning.",
    .example = "A pass renames a parameter in every slot, and `op_role_var` keeps the old name.",
    .remedy =
        "Keep the names in the list the same as those in the op's inputs and outputs. `proglint "
        "fix --rename` renames in both.",
    .check = check,
};

}  // namespace proglint::rules::bad_op_role_var
