#pragma once

#include <optional>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// The first op that cannot run with the sizes of `shapes`: its operands do not fit, or it looks up
/// positions that its table has no rows for.
std::optional<ShapeProblem> firstFault(Facts& facts, const Shapes& shapes);

std::optional<ShapeProblem> faultAt(Facts& facts, const ShapeBindings& bindings);

}  // namespace proglint
