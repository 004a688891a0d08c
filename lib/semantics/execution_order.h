#pragma once

#include <span>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// The ops that can run, in one line: each op, then the ops of the blocks that it owns. A loop's
/// body is there once and both sides of a branch are. Blocks that nothing runs are left out.
class ExecutionOrder {
 public:
  explicit ExecutionOrder(Facts& facts);

  [[nodiscard]] std::span<const OpId> ops() const { return ops_; }
  /// False for no block, which is that of an undeclared variable.
  [[nodiscard]] bool runs(BlockId block) const { return block && runs_[block]; }
  /// The op's position in ops(), and that of the last op inside it. Its block must run.
  [[nodiscard]] std::uint32_t step(OpId op) const { return steps_[op]; }
  [[nodiscard]] std::uint32_t lastStep(OpId op) const { return lastSteps_[op]; }

 private:
  std::vector<OpId> ops_;
  IdMap<BlockId, bool> runs_;
  IdMap<OpId, std::uint32_t> steps_;
  IdMap<OpId, std::uint32_t> lastSteps_;
};

}  // namespace proglint
