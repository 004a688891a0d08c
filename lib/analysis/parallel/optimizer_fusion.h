#pragma once

#include <string>
#include <string_view>

#include "semantics/facts.h"

namespace proglint::parallel {

/// Whether the optimizer ops of the dense parameters can become one op.
struct OptimizerFusion {
  explicit OptimizerFusion(Facts& facts);

  /// Their type; empty if they cannot.
  std::string_view type;
  /// Why not; empty if they can.
  std::string obstacle;
  std::size_t opCount = 0;
};

}  // namespace proglint::parallel
