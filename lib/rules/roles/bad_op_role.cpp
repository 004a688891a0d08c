#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"

namespace proglint::rules::bad_op_role {
namespace {

void reportInvalid(RuleContext& context, const Op& op, RoleMask role) {
  // Only forward and optimizer ops of a ProgramDesc have their attributes checked.
  const bool refused = formatRules(context.program).checksAttributes && !op.is(Trait::Gradient);
  context.report("{} has op_role {}, which is not one of Paddle's roles", op.type, role.bits)
      .at(op)
      .severity(refused ? Severity::Error : Severity::Warning)
      .detail(refused ? "Paddle refuses the op." : "Passes that split by role will misplace it.")
      .help("use 0, 1, 2, 4, 8, 16, 18, 256, 257 or 4096")
      .data("role", role.bits);
}

void check(RuleContext& context) {
  const auto& roles = context.facts.get<Roles>();
  for (const Op& op : context.program.ops) {
    const auto role = roles.of(op.id);
    if (!role) continue;
    if (!role->isValid()) {
      reportInvalid(context, op, *role);
    } else if (roles.kind() == ProgramKind::Training && role->isForward() &&
               (op.is(Trait::Gradient) || op.is(Trait::Optimizer))) {
      context.report("{} is tagged as a forward op", op.type)
          .at(op)
          .severity(Severity::Warning)
          .detail("The program trains, but `clone(for_test=True)` keeps this op and breaks.")
          .help(op.is(Trait::Optimizer) ? "set its op_role to 2 (optimize)"
                                        : "set its op_role to 1 (backward)")
          .data("role", role->bits);
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "bad-op-role",
    .group = Group::Roles,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "An op's role is not one of Paddle's, or contradicts what the op does.",
    .why =
        "Paddle accepts only ten values of `op_role`, and for any other its error is `is not in "
        "enum container`. A gradient or optimizer op that is tagged forward still trains, so that "
        "is a warning, but it survives `clone(for_test=True)` and misleads every pass that splits "
        "a program by role.",
    .example = "A pass tags an `sgd` op with 3, backward and optimize together.",
    .remedy =
        "Create ops under the guard of their phase, or copy the role of the op that they "
        "replace.",
    .check = check,
};

}  // namespace proglint::rules::bad_op_role
