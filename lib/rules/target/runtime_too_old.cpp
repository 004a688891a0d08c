#include <algorithm>

#include "rules/target_findings.h"
#include "targets/age.h"
#include "targets/formats.h"

namespace proglint::rules::runtime_too_old {
namespace {

std::string reexportAdvice(const Target& paddle) {
  return fmt::format("export the model again with Paddle {}.{}", paddle.release.majorNumber,
                     paddle.release.minorNumber);
}

Finding reportUnchecked(RuleContext& context, const Target& paddle, const Obstacles& obstacles) {
  return reportObstacles(context, paddle, "the program is newer than " + paddle.label, obstacles)
      .detail(
          "Paddle does not check versions: it loads the file and ignores what it does not know.")
      .help("compare the results on that release, or " + reexportAdvice(paddle));
}

void checkTarget(RuleContext& context, const Target& paddle) {
  Obstacles obstacles = ageObstacles(paddle, context.program);
  if (anyFatal(obstacles)) {
    std::erase_if(obstacles, [](const Obstacle& obstacle) { return !obstacle.fatal; });
    const Finding finding =
        reportObstacles(context, paddle, paddle.label + " is too old for the program", obstacles);
    adviseRelease(context, paddle, finding, reexportAdvice(paddle));
  } else if (!obstacles.empty()) {
    reportUnchecked(context, paddle, obstacles);
  }
}

/// With no Paddle among the targets, the release whose rules apply stands in for one.
void checkChosenRelease(RuleContext& context) {
  // Looking at a profile would cost every run something, so pass over what is surely not newer.
  constexpr std::int64_t kFirstAfterPaddle26 = 2'007'000;
  const Program& program = context.program;
  if (program.version < (program.isPir() ? 2 : kFirstAfterPaddle26)) return;
  const Target paddle = parseTarget(fmt::format("paddle@{}", context.facts.opSet.release().name));
  if (const auto version = fileVersionObstacle(paddle, program)) {
    reportUnchecked(context, paddle, {*version}).target("");
  }
}

void check(RuleContext& context) {
  const auto targets = chosenTargets(context);
  if (std::ranges::none_of(targets, &Target::isPaddle)) checkChosenRelease(context);
  // Where the format is the trouble, unsupported-format names the release that will do.
  for (const Target& target : readingPaddleTargets(context)) checkTarget(context, target);
}

}  // namespace

extern const Rule kRule{
    .name = "runtime-too-old",
    .group = Group::Target,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "The program needs a newer Paddle than the target.",
    .why =
        "A release of Paddle upgrades older files but cannot undo what later ones changed: new ops "
        "and data types, attributes that became wider or were replaced. It fails on the first such "
        "op, on the device, or ignores a new attribute and gives wrong results. A file version or "
        "op version that is only higher than the release's own is a warning, since Paddle checks "
        "neither. The warning about the file version is given even without `--target`.",
    .example =
        "Paddle 3.1 writes the `strides` of `pool2d` as 64-bit integers, which Paddle 3.0 refuses.",
    .remedy =
        "Deploy the release that the finding names, or export the model with the release that will "
        "run it.",
    .check = check,
};

}  // namespace proglint::rules::runtime_too_old
