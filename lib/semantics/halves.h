#pragma once

#include "semantics/facts.h"

namespace proglint {

/// `to_static` runs a training step as two programs, of which the first hands values to the second.
struct Halves {
  explicit Halves(Facts& facts);

  /// The program is one of the two, by the user's word or by its ops.
  bool isOne = false;
  /// It is a PIR backward half. What it is handed are keyword arguments, which Paddle does not
  /// save.
  bool lacksArguments = false;
};

}  // namespace proglint
