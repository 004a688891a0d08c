#pragma once

#include <optional>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// The first fault that shows only on one way through a program: on one side of a branch, in a
/// later iteration of a loop, or in the run after this one. Shapes joins those ways, and so loses
/// it.
struct PathFaults {
  explicit PathFaults(Facts& facts);

  /// Nothing if it is of another kind.
  [[nodiscard]] const ShapeProblem* of(ShapeProblem::Kind kind) const {
    return first && first->kind == kind ? &*first : nullptr;
  }

  std::optional<ShapeProblem> first;
};

}  // namespace proglint
