#include "targets/verdict.h"

#include "targets/age.h"
#include "targets/formats.h"
#include "targets/kernels.h"
#include "targets/op_support.h"
#include "targets/pitfalls/pitfalls.h"

namespace proglint {

bool loads(const Target& target, const Program& program, std::span<const std::string> customOps) {
  const auto fileObstacles = target.isPaddle() ? ageObstacles : encodingObstacles;
  return readsFormat(target, program) && !anyFatal(opObstacles(target, program, customOps)) &&
         !anyFatal(fileObstacles(target, program));
}

bool accepts(const Target& target, const Program& program, std::span<const std::string> customOps) {
  if (!loads(target, program, customOps)) return false;
  Facts facts(program);
  return !anyFatal(kernelObstacles(target, facts)) && findPitfalls(target, facts).empty();
}

std::vector<std::string> acceptingTargets(const Program& program) {
  std::vector<std::string> labels;
  for (const Target& target : knownTargets()) {
    if (accepts(target, program, {})) {
      labels.push_back(target.label);
    } else if (target.isPaddle()) {
      const Target plain = inPlainMode(target);
      if (accepts(plain, program, {})) labels.push_back(plain.label);
    }
  }
  return labels;
}

std::optional<Target> nearestRelease(const Target& target, const Program& program,
                                     std::span<const std::string> customOps, TargetTest test) {
  for (const auto releases : {newerReleases, olderReleases}) {
    for (Target& release : releases(target)) {
      if (test(release, program, customOps)) return std::move(release);
    }
  }
  return std::nullopt;
}

}  // namespace proglint
