#pragma once

#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// The steps of ExecutionOrder during which a buffer is held, both ends included.
struct Lifetime {
  /// The first variable that names the buffer.
  VarId var;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  /// A loop that keeps one copy from each iteration for the backward pass, or none.
  OpId keptByLoop;
};

/// When each tensor that is not a parameter takes memory, under eager deletion. It does not depend
/// on sizes. A tensor that a sub-block uses is held for as long as the op that runs the block.
class Lifetimes {
 public:
  explicit Lifetimes(Facts& facts);

  /// In order of first use. A variable has several only in shard mode.
  [[nodiscard]] const std::vector<Lifetime>& all() const { return all_; }

 private:
  std::vector<Lifetime> all_;
};

}  // namespace proglint
