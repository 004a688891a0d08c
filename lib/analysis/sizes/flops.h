#pragma once

#include <cstdint>
#include <optional>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// Two for each multiplication of a convolution or a matrix product, also where an op such as an
/// LSTM or an attention has those inside; 0 for any other op. Nothing if they are not known.
std::optional<std::int64_t> flopsOf(Facts& facts, const Shapes& shapes, const Op& op);

}  // namespace proglint
