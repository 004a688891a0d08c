#pragma once

#include <functional>
#include <optional>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// Whether the model runs at those sizes, within its budget.
using FitTest = std::function<bool(const ShapeBindings&)>;

/// `given` with the largest sizes that fit, in about the same proportions, for the dynamic
/// dimensions other than the batch. No op is known to fail at them.
std::optional<ShapeBindings> largestSizes(Facts& facts, const ShapeBindings& given,
                                          const FitTest& fits);

}  // namespace proglint
