#pragma once

#include <string_view>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// Reads "NAME=1,3,640,640". A dimension of -1 stays dynamic. Throws UsageError.
std::pair<std::string, std::vector<std::int64_t>> parseShape(std::string_view text);

/// Throws UsageError, which lists the real inputs, for a shape of something that is no input, of
/// another rank, or against a fixed dimension.
void checkBindings(const Program& program, std::span<const VarId> inputs,
                   const ShapeBindings& bindings);

}  // namespace proglint
