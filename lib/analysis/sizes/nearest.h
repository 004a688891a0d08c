#pragma once

#include <string>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// For sizes that an op cannot take, the nearest that were tried and work: "make the height of `x`
/// a multiple of 32: 608 or 640". Empty if none was found.
std::string adviseOnSizes(Facts& facts, const ShapeBindings& failing);

}  // namespace proglint
