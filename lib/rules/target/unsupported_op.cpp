#include <algorithm>

#include "rules/target_findings.h"
#include "targets/op_support.h"
#include "targets/pitfalls/pitfalls.h"

namespace proglint::rules::unsupported_op {
namespace {

std::string_view adviceFor(const Target& target, const Program& program, const Obstacles& refused) {
  if (target.isOpList()) return "build the model without these ops, or add them to the list";
  if (target.isPaddle()) {
    return "export the model again with the target's release; list your own ops under `custom-ops`";
  }
  const auto isKnown = [&](const Obstacle& one) { return hasOp(target, program[one.op]); };
  return std::ranges::all_of(refused, isKnown)
             ? "change how the model uses these ops; for an attribute that is absent or of another "
               "type, export it with a release of Paddle that is as old as the converter"
             : "build the model without these ops, or split the model before them";
}

void checkTarget(RuleContext& context, const Target& target) {
  Obstacles refused;
  Obstacles doubted;
  for (Obstacle& obstacle : opObstacles(target, context.program, context.settings.customOps)) {
    (obstacle.fatal ? refused : doubted).push_back(std::move(obstacle));
  }
  if (!refused.empty()) {
    const Finding finding =
        reportObstacles(context, target, target.label + " does not support the program", refused);
    adviseRelease(context, target, finding, adviceFor(target, context.program, refused));
  }
  if (!doubted.empty()) {
    reportObstacles(context, target, target.label + " may convert the program wrongly", doubted)
        .detail("The converter logs that it does not support this, and writes a model anyway.")
        .help("compare the converted model's results with Paddle's, or avoid this use");
  }
}

void checkResults(RuleContext& context, const Target& converter) {
  const std::vector<Pitfall> pitfalls = findPitfalls(converter, context.facts);
  if (pitfalls.empty()) return;
  reportPitfalls(context, converter, converter.label + " converts the program wrongly", pitfalls)
      .detail("The converter writes a model, and that model does not give Paddle's results.")
      .help("build the model without this use of these ops, or use another converter");
}

void check(RuleContext& context) {
  for (const Target& target : readingTargets(context)) {
    checkTarget(context, target);
    if (!target.isPaddle()) checkResults(context, target);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unsupported-op",
    .group = Group::Target,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "The target does not support an op of the program, or the way in which it is used.",
    .why =
        "A converter stops at an op that it does not know, and often names only the first. It also "
        "fails on known ops: for an attribute that it reads with no default, a layout or mode that "
        "it lacks, or adaptive pooling of an input of no fixed size. Paddle 3 has dropped ops that "
        "older exports use. A converter may also write a model that gives wrong results or does "
        "not run. Where it only logs a warning and writes a model, this is a warning. OpenVINO's "
        "error is `No creator found`.",
    .example =
        "A model with `lstm` and `sequence_pool` is checked with `--target paddle2onnx@1.3`.",
    .remedy =
        "Use the release that the finding names, if any. Otherwise replace the ops, or split the "
        "model before them and compute that part outside it.",
    .check = check,
};

}  // namespace proglint::rules::unsupported_op
