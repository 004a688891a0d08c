#pragma once

#include <string_view>

#include "ir/op.h"

namespace proglint {

/// The path of the layer that made the op, such as `/Backbone/Conv2D_3/`: PIR's `struct_name`, or a
/// ProgramDesc's name scope. Empty if the file does not say.
std::string_view layerOf(const Op& op);

}  // namespace proglint
