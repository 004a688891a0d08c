#include <algorithm>

#include "analysis/memory/estimate.h"
#include "analysis/sizes/faults.h"
#include "rules/shape_findings.h"
#include "semantics/format_rules.h"

namespace proglint::rules::shape_conflict {
namespace {

void checkGivenSizes(RuleContext& context) {
  if (!givesSizes(context.facts.options)) return;
  const auto fault = firstFault(context.facts, context.facts.get<SizedRun>().usage.shapes);
  if (!fault || context.hasErrorAt(context.program[fault->op])) return;
  const auto& atAnySize = context.facts.get<Shapes>().problems();
  if (std::ranges::none_of(atAnySize, [&](const ShapeProblem& problem) {
        return problem.op == fault->op && problem.kind == fault->kind;
      })) {
    reportConflictAtSizes(context, *fault, Severity::Error);
  }
}

void checkParameterShapes(RuleContext& context) {
  if (!formatRules(context.program).declaresVariables) return;
  for (const Variable& var : context.program.variables) {
    const auto isDynamic = [](std::int64_t size) { return size < 0; };
    if (!var.isParameter || var.supersededBy || std::ranges::none_of(var.type.dims, isDynamic))
      continue;
    context
        .report("parameter `{}` is declared with the dynamic shape {}", var.name,
                formatDims(var.type.dims))
        .at(var.block)
        .about(var.id)
        .detail("Paddle's Python API refuses to load a program with such a parameter.")
        .help("declare the shape that the parameter has");
  }
}

void check(RuleContext& context) {
  checkParameterShapes(context);
  reportProblems(context, ShapeProblem::Kind::Shape,
                 "correct the op's attributes or the layer before it, and export the model again");
  checkGivenSizes(context);
  if (hasFaultUpToHere(context)) return;
  for (const StaleDeclaration& stale : context.facts.get<StaleDeclarations>().shapes) {
    Finding finding = reportStale(context, stale, formatDims(stale.declared->dims),
                                  shapes::formatShape(stale.computed->dims));
    if (stale.misled) {
      finding.detail("The predictor fuses this layer by the declaration, and then fails on it.")
          .related(context.program[stale.misled], "read here");
    } else {
      finding.severity(Severity::Warning)
          .detail(
              "Paddle's executor computes the shape again, but converters and optimisation passes "
              "trust the declaration.");
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "shape-conflict",
    .group = Group::Schema,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary =
        "The shapes of an op's inputs do not match, or a declared shape is not the computed one.",
    .why =
        "Paddle stops at such an op, but only once it has weights and inputs, and in a branch only "
        "when the branch is taken. Shapes are computed from the inputs and parameters as Paddle "
        "does at run time, and a size that is not known never counts as a conflict. `--shape` and "
        "`--batch` make sizes known. A declared shape that differs from the computed one is a "
        "warning: the executor ignores it, and other tools do not. Paddle's errors include "
        "`Broadcast dimension mismatch. Operands could not be broadcast together`, `The 'shape' in "
        "ReshapeOp is invalid`, `The number of input's channels should be equal to filter's "
        "channels * groups` and `could not create a primitive descriptor for a matmul primitive`.",
    .example = "`matmul_v2` multiplies a [-1, 16] tensor by an [8, 4] weight.",
    .remedy = "Correct the layer that gives the wrong size, and export the model again.",
    .check = check,
};

}  // namespace proglint::rules::shape_conflict
