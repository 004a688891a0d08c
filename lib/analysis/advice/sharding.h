#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// The optimizer's state, which Paddle's sharding deals out to the ranks one parameter at a time.
class OptimizerShards {
 public:
  explicit OptimizerShards(Facts& facts);

  /// What the rank with the largest share no longer holds.
  [[nodiscard]] std::int64_t savedBytes(std::size_t ranks) const;

 private:
  /// For each optimizer op, largest first. Empty if the program is sharded already.
  std::vector<std::int64_t> stateBytes_;
};

}  // namespace proglint
