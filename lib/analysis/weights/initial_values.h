#pragma once

#include <vector>

#include "analysis/weights/weights.h"

namespace proglint {

/// The norms and biases of an export whose values are exactly those that Paddle starts them with.
/// Training moves each of them at its first step. The weights must be complete.
struct InitialValues {
  struct Layer {
    OpId op;
    /// Its bias, or else its first parameter.
    const StoredParameter* parameter = nullptr;
  };

  explicit InitialValues(Facts& facts);

  /// Nothing shows any training.
  bool everywhere = false;
  /// Empty unless there is something to report: every such layer, or else the batch norms that
  /// never saw data, or else the last layers before the outputs.
  std::vector<Layer> layers;
};

}  // namespace proglint
