#include "targets/verdict.h"

#include "targets/age.h"
#include "targets/formats.h"
#include "targets/kernels.h"
#include "targets/op_support.h"

namespace proglint {

bool accepts(const Target& target, const Program& program, std::span<const std::string> customOps) {
  if (!readsFormat(target, program) || anyFatal(opObstacles(target, program, customOps))) {
    return false;
  }
  if (!target.isPaddle()) return !anyFatal(encodingObstacles(target, program));
  return !anyFatal(ageObstacles(target, program)) && !anyFatal(kernelObstacles(target, program));
}

std::vector<std::string_view> acceptingTargets(const Program& program) {
  std::vector<std::string_view> labels;
  for (const Target& target : knownTargets()) {
    if (accepts(target, program)) labels.emplace_back(target.label);
  }
  return labels;
}

std::optional<Target> nearestAccepting(const Target& target, const Program& program,
                                       std::span<const std::string> customOps) {
  for (const auto releases : {newerReleases, olderReleases}) {
    for (Target& release : releases(target)) {
      if (accepts(release, program, customOps)) return std::move(release);
    }
  }
  return std::nullopt;
}

}  // namespace proglint
