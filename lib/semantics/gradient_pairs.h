#pragma once

#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// How a ProgramDesc's control-flow op and its gradient op recognise each other.
struct ControlFlowFamily {
  std::string_view forward;
  std::string_view gradient;
  /// An input of both, or empty, and an output of the forward op that the gradient op takes in.
  std::string_view sharedInput;
  std::string_view sharedOutput;
  /// The gradient op's attribute that names its block.
  std::string_view blockAttribute;
};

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
