#pragma once

#include "analysis/memory/resident/allocations.h"

namespace proglint {

/// What the predictor allocates before it runs the first op, apart from the inputs.
Allocations startPredictor(Facts& facts, const Shapes& shapes, PredictorMode mode);

}  // namespace proglint
