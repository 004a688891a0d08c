#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rules/diagnostic.h"

namespace proglint {

/// In the order of the report.
enum class FixKind : std::uint8_t {
  CallStacks,
  UnusedInput,
  DeadOp,
  UnusedFeed,
  UnusedParameter,
  UnusedVariable,
  InferenceMode,
  Rename,
};

/// The rule whose findings it fixes, or "rename".
std::string_view fixName(FixKind kind);

/// One thing that `fix` did. Places and names are those of the input.
struct Change {
  FixKind kind = FixKind::CallStacks;
  Place place;
  std::string opType;
  /// For a dead op, its first output.
  std::string variable;
  std::string slot;
  std::string newName;
  /// The ops that lost a call stack; 1 for the other kinds.
  std::size_t count = 1;
};

}  // namespace proglint
