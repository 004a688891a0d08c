#pragma once

#include <string>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

struct RefusedOp {
  OpId op;
  /// Follows the op's type: "has no counterpart in Paddle 2.6".
  std::string reason;
};

struct Conversion {
  /// A binary ProgramDesc; empty if any op is refused.
  std::string bytes;
  /// For each of its ops, by id, the PIR op that it stands for.
  std::vector<OpId> origins;
  /// In the order of the file.
  std::vector<RefusedOp> refused;
};

/// The ProgramDesc that computes in `release` what a PIR program does. It has the same inputs,
/// outputs and parameters, and none of the dead ops. The program's structure must be sound.
Conversion convertToDesc(Facts& facts, const Release& release);

}  // namespace proglint
