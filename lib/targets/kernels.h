#pragma once

#include "semantics/facts.h"
#include "targets/obstacle.h"
#include "targets/target.h"

namespace proglint {

/// Whether the profile has the kernel table of the target's device.
bool knowsKernels(const Target& target);

/// True also where the profile does not say.
bool hasKernel(const Target& target, const Op& op, DataType type);

/// The ops that have no kernel for their data type on the target's device. A GPU falls back on the
/// CPU's kernels.
Obstacles kernelObstacles(const Target& target, Facts& facts);

}  // namespace proglint
