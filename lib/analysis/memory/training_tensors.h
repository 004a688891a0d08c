#pragma once

#include "semantics/facts.h"

namespace proglint {

/// What training adds to a model's parameters.
struct TrainingTensors {
  explicit TrainingTensors(Facts& facts);

  /// The gradients of parameters, as opposed to those of activations.
  IdMap<VarId, bool> isGradient;
  /// What optimizer ops read besides parameters and gradients: moments, master weights, rates.
  IdMap<VarId, bool> isOptimizerState;
};

}  // namespace proglint
