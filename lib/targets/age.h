#pragma once

#include <optional>
#include <string>

#include "targets/obstacle.h"
#include "targets/target.h"

namespace proglint {

/// What a release of Paddle that reads the program's format would take if it were newer: ops,
/// types, signatures, op versions and the file's own version.
Obstacles ageObstacles(const Target& paddle, const Program& program);

/// The file's version, if it is above the one that this release writes. Paddle does not check it.
std::optional<Obstacle> fileVersionObstacle(const Target& paddle, const Program& program);

}  // namespace proglint
