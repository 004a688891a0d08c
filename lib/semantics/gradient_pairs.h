#pragma once

#include <string_view>
#include <vector>

#include "ops/control_flow_families.h"
#include "semantics/facts.h"

namespace proglint {

struct GradientPair {
  const ControlFlowFamily* family = nullptr;
  OpId gradient;
  /// The forward ops that match: one, in a sound program. At most two are kept.
  std::vector<OpId> forwards;
};

/// Every control-flow gradient op, with the forward op that Paddle pairs it with.
struct GradientPairs {
  explicit GradientPairs(Facts& facts);

  std::vector<GradientPair> all;
};

}  // namespace proglint
