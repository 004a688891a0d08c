#pragma once

#include <span>

#include "analysis/shapes/call.h"

namespace proglint::shapes {

// One list for each file of shape functions.
std::span<const OpFamily> gradientOps();

/// For any op whose name ends in `_grad`.
void inferGradient(Call& call);

}  // namespace proglint::shapes
