#pragma once

#include <span>

#include "analysis/shapes/functions/operands.h"

namespace proglint::shapes {

using Families = std::span<const OpFamily>;

// One list for each file of shape functions.
Families arrayOps();
Families creationOps();
Families detectionOps();
Families elementwiseOps();
Families gradientOps();
Families imageOps();
Families indexingOps();
Families joiningOps();
Families lossOps();
Families matrixOps();
Families normalizationOps();
Families optimizerOps();
Families reductionOps();
Families reshapingOps();
Families sequenceOps();
Families slicingOps();
Families unaryOps();
Families windowOps();

/// For any op whose name ends in `_grad`.
void inferGradient(Call& call);

}  // namespace proglint::shapes
