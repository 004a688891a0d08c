#pragma once

#include <span>
#include <string>

#include "targets/obstacle.h"
#include "targets/target.h"

namespace proglint {

/// Whether the target has this op's type on its device.
bool hasOp(const Target& target, const Op& op);

/// The ops that the target lacks, and the uses of its ops that it refuses or gets wrong. For
/// Paddle this leaves out the ops of newer releases, and those that a library can add: PIR's custom
/// dialect and `customOps`.
Obstacles opObstacles(const Target& target, const Program& program,
                      std::span<const std::string> customOps = {});

}  // namespace proglint
