#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "analysis/parallel/gradient_states.h"
#include "analysis/parallel/gradients.h"

namespace proglint::parallel {

struct TracedUpdate {
  Update update;
  /// The gradient as the optimizer op finds it.
  GradientState state;
};

/// Follows the gradients through one step of one device, op by op.
struct GradientTrace {
  explicit GradientTrace(Facts& facts);

  /// As they are when the step ends.
  GradientStates states;
  std::vector<TracedUpdate> updates;
  /// The rings that carry activations, whose devices therefore hold different parameters.
  std::set<std::int64_t> modelRings;
  /// Persistable variables that were reduced while they held no gradient.
  std::vector<VarId> reducedState;
  bool pipelined = false;
  /// The first op with Trait::OwnWeights, and the first with Trait::ViewsPart.
  OpId ownWeights;
  OpId hiddenShare;
};

std::int64_t ringOf(const Op& op);

}  // namespace proglint::parallel
