#pragma once

#include <span>
#include <vector>

#include "analysis/shapes/functions/operands.h"

namespace proglint::shapes {

using Families = std::span<const OpFamily>;

// One list for each file of shape functions.
Families algebraOps();
Families arrayOps();
Families creationOps();
Families detectionOps();
Families elementwiseOps();
Families fusedOps();
Families gradientOps();
Families graphOps();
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
Families storageOps();
Families unaryOps();
Families viewOps();
Families windowOps();

/// For any op whose name ends in `_grad`.
void inferGradient(Call& call);
/// For the ops of shape_tables/formulas.txt.
void inferByFormula(Call& call);

/// Whether Paddle may declare other results for the op than its kernel gives.
bool isMisdeclaredByPaddle(const Op& op);
/// Whether `op` is a cast that has work to do on a tensor of that type. If not, it only copies.
bool castsFrom(const Op& op, DataType type);

/// Every family and formula, in no order, and some more than once.
std::vector<OpFamily> allFamilies();

}  // namespace proglint::shapes
