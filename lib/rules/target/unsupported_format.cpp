#include "rules/target_findings.h"
#include "targets/formats.h"

namespace proglint::rules::unsupported_format {
namespace {

void reportFormat(RuleContext& context, const Target& target) {
  const bool pir = context.program.isPir();
  const std::string_view format = pir ? "PIR" : "a ProgramDesc";
  const Finding finding = context.report("{} cannot read {}", target.label, format)
                              .target(target.label)
                              .data("format", formatName(context.program.format));
  adviseRelease(context, target, finding,
                pir ? "export a `.pdmodel` (Paddle 2.6, or FLAGS_enable_pir_api=0 in Paddle 3)"
                    : "export the model again with Paddle 3");
}

void check(RuleContext& context) {
  for (const Target& target : chosenTargets(context)) {
    if (!readsFormat(target, context.program)) {
      reportFormat(context, target);
      continue;
    }
    // What a release of Paddle does not know, a later one does: that is runtime-too-old.
    if (target.isPaddle()) continue;
    const Obstacles obstacles = encodingObstacles(target, context.program);
    if (obstacles.empty()) continue;
    const Finding finding =
        reportObstacles(context, target, target.label + " cannot read the file", obstacles);
    const bool onlyStamp = !obstacles.front().op && !obstacles.front().variable;
    adviseRelease(context, target, finding,
                  onlyStamp ? "load the model in Paddle 2.6 and save it again"
                            : "export the model again without these");
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unsupported-format",
    .group = Group::Target,
    .severity = Severity::Error,
    .summary = "The target cannot read this format, this version or a type in the file.",
    .why =
        "Paddle 3 exports PIR by default, which Paddle 2 and most converters do not read, and they "
        "report it as a damaged file or crash. A converter may also refuse a ProgramDesc for its "
        "exporter's version, a data type, an attribute type or a parameter stored as selected "
        "rows.",
    .example = "`inference.json` from Paddle 3 is checked with `--target paddlelite@2.13`.",
    .remedy =
        "Use a release of the target that reads the file, or export a ProgramDesc: with Paddle "
        "2.6, "
        "or with Paddle 3 under `FLAGS_enable_pir_api=0`.",
    .check = check,
};

}  // namespace proglint::rules::unsupported_format
