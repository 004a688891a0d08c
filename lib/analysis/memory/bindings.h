#pragma once

#include <string_view>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// The name of a shape that was given without one.
inline constexpr std::string_view kUnnamedInput;

/// Reads "NAME=1,3,640,640", "1x3x640x640" and the like. A dimension of -1 stays dynamic. Throws
/// UsageError.
std::pair<std::string, std::vector<std::int64_t>> parseShape(std::string_view text);

/// Gives a shape without a name to the model's one input. Throws UsageError if it has several.
void nameSoleInput(const Model& model, InputShapes& shapes);

/// Throws UsageError, which lists the real inputs, for a shape of something that is no input, of
/// another rank, or against a fixed dimension.
void checkBindings(const Program& program, std::span<const VarId> inputs,
                   const ShapeBindings& bindings);

}  // namespace proglint
