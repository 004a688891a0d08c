#include <fmt/format.h>

#include "edit/adapters/rewrite.h"

namespace proglint::rewrites {

/// Paddle reads nothing by the exporter's version, but OpenVINO refuses a 1.x. A version that is
/// too new stays, since it is all that warns of what a later release computes differently.
void exporterStamp(const RewriteRound& round) {
  constexpr std::int64_t kPaddle2 = 2'000'000;
  const auto exporter = round.facts.program.exporterRelease();
  if (!exporter || !exporter->starts_with("1.") ||
      !round.target.profile.says("lacks", "exporter", "1")) {
    return;
  }
  round.editor.setVersion(kPaddle2);
  round.record(fmt::format("the exporter's version is now 2.0.0, and was {}", *exporter));
}

}  // namespace proglint::rewrites
