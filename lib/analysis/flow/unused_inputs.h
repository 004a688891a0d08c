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
  /// The op must have it all the same.
  bool required = false;
};

/// The filled input slots that no kernel reads, less Paddle's own exceptions.
struct UnusedInputs {
  explicit UnusedInputs(Facts& facts);

  std::vector<UnusedInput> all;
  /// The op types of which that cannot be told, in order of first use.
  std::vector<std::string_view> unknownTypes;
};

}  // namespace proglint
