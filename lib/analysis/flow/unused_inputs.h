#pragma once

#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

struct UnusedInput {
  OpId op;
  const Slot* slot = nullptr;
  /// The slot that the kernel reads in its place; empty if it never takes this one.
  std::string_view rival;
  /// No runtime reads it, so that it can go without changing a result.
  bool removable = false;
};

/// The filled input slots of a ProgramDesc that no kernel reads, less Paddle's own exceptions.
struct UnusedInputs {
  explicit UnusedInputs(Facts& facts);

  std::vector<UnusedInput> all;
};

}  // namespace proglint
