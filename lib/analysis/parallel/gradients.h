#pragma once

#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint::parallel {

/// One parameter that an optimizer op updates. Merged optimizer ops have many.
struct Update {
  OpId op;
  VarId parameter;
  VarId gradient;
};

struct Updates {
  explicit Updates(Facts& facts);

  std::vector<Update> all;
};

struct Gradient {
  /// A sharded program names parameters that it does not declare.
  std::string_view parameter;
  VarId var;
  /// The op that lists the pair: the backward op, or in PIR the optimizer op.
  OpId op;
};

/// What Paddle exchanges between devices: the pairs that the top block's backward ops list, in
/// their order. PIR lists none, so there they are those of the optimizer ops.
struct Gradients {
  explicit Gradients(Facts& facts);

  [[nodiscard]] bool empty() const { return dense.empty() && sparse.empty(); }

  std::vector<Gradient> dense;
  std::vector<Gradient> sparse;
};

}  // namespace proglint::parallel
