#pragma once

#include "analysis/memory/resident/allocations.h"

namespace proglint {

/// From the predictor's creation to the end of its first run. `usage` must be complete.
Allocations predictorAllocations(Facts& facts, const MemoryUsage& usage, PredictorMode mode);

}  // namespace proglint
