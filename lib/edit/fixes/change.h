#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rules/diagnostic.h"

namespace proglint {

/// In the order of the report.
enum class FixKind : std::uint8_t {
  Outputs,
  Shape,
  Folded,
  Branch,
  Target,
  CallStacks,
  UnusedInput,
  DeadOp,
  UnusedFeed,
  UnusedParameter,
  UnusedVariable,
  InferenceMode,
  FusedGradient,
  Rename,
};

/// The rule whose findings it fixes, or the option that asks for it.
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
  /// What was done, where the kind does not say it: "written as `batch_norm`".
  std::string detail;
  /// The ops that lost a call stack; 1 for the other kinds.
  std::size_t count = 1;
};

/// An op of the input that cannot be converted.
struct Refusal {
  Place place;
  std::string opType;
  /// Empty if the file does not say.
  std::string layer;
  /// Follows the op's type.
  std::string reason;
};

}  // namespace proglint
