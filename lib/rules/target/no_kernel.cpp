#include <algorithm>

#include "rules/target_findings.h"
#include "targets/kernels.h"
#include "targets/pitfalls/pitfalls.h"

namespace proglint::rules::no_kernel {
namespace {

std::string adviceFor(const Target& target, Facts& facts) {
  Target onGpu = target;
  onGpu.device = "gpu";
  const bool gpuMayDo = target.device == "cpu" && kernelObstacles(onGpu, facts).empty();
  return std::string("cast to a type that has a kernel, such as float32") +
         (gpuMayDo ? "; if the model is meant for a GPU, add `:gpu` to the target" : "");
}

/// The kernels that are missing, and those that are registered and cannot run.
Obstacles obstaclesFor(const Target& target, Facts& facts) {
  std::vector<Pitfall> pitfalls = findPitfalls(target, facts);
  std::erase_if(pitfalls, [](const Pitfall& pitfall) { return pitfall.hasWayOut(); });
  Obstacles obstacles = kernelObstacles(target, facts);
  for (Obstacle& broken : asObstacles(pitfalls)) {
    if (std::ranges::find(obstacles, broken.op, &Obstacle::op) == obstacles.end()) {
      obstacles.push_back(std::move(broken));
    }
  }
  std::ranges::stable_sort(obstacles, {}, &Obstacle::op);
  return obstacles;
}

void check(RuleContext& context) {
  for (const Target& target : readingPaddleTargets(context)) {
    if (!knowsKernels(target)) {
      context.skip("there is no kernel table for " + target.label);
      continue;
    }
    const Obstacles obstacles = obstaclesFor(target, context.facts);
    if (obstacles.empty()) continue;
    const std::string lead =
        fmt::format("{} lacks {} kernels", target.label, target.device == "cpu" ? "CPU" : "GPU");
    const Finding finding =
        reportObstacles(context, target, lead, obstacles).data("device", target.device);
    adviseRelease(context, target, finding, adviceFor(target, context.facts), accepts);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "no-kernel",
    .group = Group::Target,
    .severity = Severity::Error,
    .summary = "The target's Paddle has no kernel for an op and its data type on the device.",
    .why =
        "The program loads, and fails on its first run. Many ops have float16 kernels only on a "
        "GPU, and fused ops often have no CPU kernel at all. In PIR, Paddle's error can be `kernel "
        "output args (0) defs should equal op outputs (1)`, or, for a bfloat16 `conv2d_transpose`, "
        "`ConvTransposeOneDNN works only for inference`.",
    .example =
        "A mixed-precision export with float16 `conv2d` is checked with `--target paddle@2.6`.",
    .remedy =
        "Export in float32 and without fused ops for a CPU, or name the device that the model is "
        "meant for: `paddle@2.6:gpu`.",
    .check = check,
};

}  // namespace proglint::rules::no_kernel
