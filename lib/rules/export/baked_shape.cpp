#include "analysis/shapes/shapes.h"
#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/roles.h"

namespace proglint::rules::baked_shape {
namespace {

void check(RuleContext& context) {
  const Program& program = context.program;
  // Fleet gives each receive of a pipeline the size of a micro-batch, and leaves the inputs
  // dynamic.
  if (program.has(Trait::PointToPoint) &&
      context.facts.get<Roles>().kind() == ProgramKind::Training)
    return;
  for (const ShapeProblem& problem : context.facts.get<Shapes>().problems()) {
    const Op& op = program[problem.op];
    if (problem.kind != ShapeProblem::Kind::Baked || context.hasErrorAt(op)) continue;
    const std::string_view input = program[problem.fixed.input].displayName();
    context
        .report("dimension {} of the input `{}` is dynamic, but {} works with only one size of it",
                problem.fixed.axis, input, op.type)
        .at(op)
        .about(problem.var ? context.program[problem.var].name : "")
        .detail(problem.message + ". Paddle accepts an input of another size, and then fails here.")
        .help(
            "declare the size that works, or compute the op's sizes from its input, for example "
            "with -1 in a reshape")
        .data("input", input)
        .data("axis", problem.fixed.axis);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "baked-shape",
    .group = Group::Export,
    .severity = Severity::Warning,
    .summary = "An input has a dynamic dimension, but a later op works with only one size of it.",
    .why =
        "The model declares that it accepts any size, but works only with the size that it was "
        "traced with. This often shows when a server first puts two requests in one batch. Each "
        "dimension is reported once, at the first op that always runs and needs the fixed size. "
        "Paddle's error is often `The 'shape' in ReshapeOp is invalid` or `Broadcast dimension "
        "mismatch`.",
    .example = "The input is [-1, 3, 8, 8], and `reshape2` later has the shape [1, 384].",
    .remedy =
        "Use -1, 0 or `paddle.shape(x)` in place of the constant, or declare the input with the "
        "size that works.",
    .check = check,
};

}  // namespace proglint::rules::baked_shape
