#pragma once

#include "targets/obstacle.h"
#include "targets/target.h"

namespace proglint {

/// PIR or ProgramDesc. A text dump counts as the ProgramDesc that it spells.
bool readsFormat(const Target& target, const Program& program);

/// The types of variables and attributes that the target's reader does not know, and a version
/// stamp that it refuses.
Obstacles encodingObstacles(const Target& target, const Program& program);

}  // namespace proglint
