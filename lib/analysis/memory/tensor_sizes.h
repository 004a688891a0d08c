#pragma once

#include <optional>

#include "analysis/memory/lifetimes.h"
#include "analysis/shapes/shapes.h"

namespace proglint {

struct TensorSize {
  /// The largest value that the buffer holds; null if no op that runs gives it one.
  const shapes::Tensor* largest = nullptr;
  std::int64_t bytes = 0;
  /// Set if the size of any of its values is not known.
  std::optional<UnknownSize> unknown;
};

/// The size of each buffer, under the variable that owns it. It points into `shapes`.
IdMap<VarId, TensorSize> tensorSizes(Facts& facts, const Shapes& shapes);

}  // namespace proglint
