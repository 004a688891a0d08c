#include "rules/shape_findings.h"

#include <algorithm>

#include "analysis/flow/path_faults.h"
#include "analysis/memory/estimate.h"
#include "analysis/sizes/nearest.h"

namespace proglint {
namespace {

/// The rules whose errors change what an op computes from.
const RuleNames kOfComputation{"bad-block-reference", "bad-region",           "duplicate-variable",
                               "undeclared-variable", "unpaired-gradient-op", "bad-attribute",
                               "dtype-conflict",      "extra-argument",       "missing-slot"};

}  // namespace

std::vector<const ShapeProblem*> problemsToReport(RuleContext& context, ShapeProblem::Kind kind) {
  std::vector<const ShapeProblem*> found;
  for (const ShapeProblem& problem : context.facts.get<Shapes>().problems()) {
    if (problem.kind == kind) found.push_back(&problem);
  }
  if (!context.hasErrorFrom(kOfComputation)) {
    if (const ShapeProblem* onPath = context.facts.get<PathFaults>().of(kind))
      found.push_back(onPath);
  }
  std::erase_if(found,
                [&](const auto* one) { return context.hasErrorAt(context.program[one->op]); });
  return found;
}

void reportProblems(RuleContext& context, ShapeProblem::Kind kind, std::string_view help) {
  for (const ShapeProblem* found : problemsToReport(context, kind)) {
    const ShapeProblem& problem = *found;
    const Op& op = context.program[problem.op];
    Finding finding = context.report(problem.message);
    finding.at(op).help(std::string(help));
    if (problem.unlessFedOtherwise) {
      finding.severity(Severity::Warning)
          .detail(
              "Paddle fails here unless the caller feeds a different type from the declared one.");
    }
    if (problem.var) finding.about(context.program[problem.var].name);
  }
}

bool hasFaultUpToHere(RuleContext& context) {
  return context.hasErrorFrom(kOfComputation) ||
         std::ranges::any_of(context.facts.get<Shapes>().problems(), [](const auto& problem) {
           return problem.kind != ShapeProblem::Kind::Baked;
         });
}

void holdBackStaleTypes(RuleContext& context) {
  const auto& stale = context.facts.get<StaleDeclarations>().dataTypes;
  if (std::ranges::any_of(stale, [](const auto& one) { return static_cast<bool>(one.misled); }))
    context.holdBack(kOfComputation, "an earlier error may have changed the data types");
}

void reportConflictAtSizes(RuleContext& context, const ShapeProblem& fault, Severity severity) {
  const std::string advice = adviseOnSizes(context.facts, context.facts.get<SizedRun>().bindings);
  context.report(fault.message)
      .at(context.program[fault.op])
      .about(fault.var)
      .severity(severity)
      .detail("The model cannot run with inputs of these sizes.")
      .help(advice.empty() ? "give sizes that it accepts, with --shape or --batch" : advice);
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
