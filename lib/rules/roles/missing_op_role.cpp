#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::missing_op_role {
namespace {

void check(RuleContext& context) {
  const Program& program = context.program;
  const auto& roles = context.facts.get<Roles>();
  if (roles.kind() != ProgramKind::Training) return;
  if (!roles.anyOpHasOne()) return context.skip("no op of the program has a role");
  const Op* first = nullptr;
  std::size_t count = 0;
  for (const Op& op : program.ops) {
    // In PIR, ops with no operand are constants, which belong to whichever phase reads them.
    if (roles.of(op.id) || op.is(Trait::NeedsNoRole) ||
        (!formatRules(program).declaresVariables && op.reads.empty()))
      continue;
    if (count++ == 0) first = &op;
  }
  if (first == nullptr) return;
  (count == 1
       ? context.report("{} has no op_role", first->type)
       : context.report("{} and {} have no op_role", first->type, counted(count - 1, "other op")))
      .at(*first)
      .detail(
          "The other ops have one. Passes that split a training program by role misplace an op "
          "without it, or stop.")
      .help("set op_role to 0 (forward), 1 (backward) or 2 (optimize)")
      .data("count", count);
}

}  // namespace

extern const Rule kRule{
    .name = "missing-op-role",
    .group = Group::Roles,
    .severity = Severity::Warning,
    .summary = "Some ops of a training program have no role.",
    .why =
        "Such a program runs on one device, but `clone(for_test=True)`, mixed precision and the "
        "distributed passes all sort ops by `op_role`. Feed, fetch and quantisation ops are not "
        "reported, since Paddle adds them without one.",
    .example =
        "A pass appends a gradient op through `OpDesc` and sets only the attributes that the "
        "kernel needs.",
    .remedy = "Set `op_role` on every op that a pass creates.",
    .check = check,
};

}  // namespace proglint::rules::missing_op_role
