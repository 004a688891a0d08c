#include <fmt/format.h>

#include "edit/adapters/rewrite.h"
#include "targets/age.h"

namespace proglint::rewrites {

/// Paddle reads nothing by the exporter's version, but OpenVINO refuses a 1.x.
void exporterStamp(const RewriteRound& round) {
  constexpr std::int64_t kStep = 1000;
  const Program& program = round.facts.program;
  const Target& target = round.target;
  const auto exporter = program.exporterRelease();
  if (!exporter) return;
  MinorRelease wanted{2, 0};
  if (target.isPaddle()) {
    // A later stamp makes `check` look for what that release changed, so it goes last of all.
    if (!fileVersionObstacle(target, program) || ageObstacles(target, program).size() > 1) return;
    wanted = target.release;
  } else if (!exporter->starts_with("1.") || !target.profile.says("lacks", "exporter", "1")) {
    return;
  }
  round.editor.setVersion((wanted.majorNumber * kStep + wanted.minorNumber) * kStep);
  round.record(fmt::format("the exporter's version is {}.{}.0, not {}", wanted.majorNumber,
                           wanted.minorNumber, *exporter));
}

}  // namespace proglint::rewrites
