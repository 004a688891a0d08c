#pragma once

#include <string>
#include <vector>

#include "analysis/parallel/gradients.h"

namespace proglint::parallel {

/// A collective that runs before all that it should exchange is there.
struct EarlyReduction {
  OpId reduction;
  VarId gradient;
  /// Computes a part that the collective misses.
  OpId producer;
};

/// Gradients that reach their optimizer ops as this device computed them, for one cause.
struct UnreducedGradients {
  /// Several if they share a fused buffer.
  std::vector<Update> updates;
  OpId producer;
  /// The `coalesce_tensor` of their buffer, if any.
  OpId buffer;
  /// A collective that reduces the first of them after its update, if any.
  OpId lateReduction;
};

/// Whether a program that has collectives of its own gets each gradient through one in time.
struct GradientFlow {
  explicit GradientFlow(Facts& facts);

  std::vector<EarlyReduction> early;
  /// Empty unless other gradients are reduced, or their types say that they should be.
  std::vector<UnreducedGradients> unreduced;
  std::size_t reducedCount = 0;
  /// One of the collectives that reduce a gradient, if any does.
  OpId reduction;
  /// If not empty, why the unreduced gradients may be meant so.
  std::string doubt;
};

}  // namespace proglint::parallel
