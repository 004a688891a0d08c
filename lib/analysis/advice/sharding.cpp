#include "analysis/advice/sharding.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "analysis/memory/training_tensors.h"
#include "ops/traits.h"
#include "semantics/storage.h"
#include "support/checked.h"

namespace proglint {

OptimizerShards::OptimizerShards(Facts& facts) {
  const Program& program = facts.program;
  if (program.has(Trait::BringsShard)) return;
  const auto& storage = facts.get<Storage>();
  const auto& training = facts.get<TrainingTensors>();
  IdMap<VarId, bool> isCounted(program.variables.size());
  for (const Op& op : program.ops) {
    if (!op.is(Trait::Optimizer)) continue;
    std::int64_t bytes = 0;
    for (const VarId read : op.reads) {
      const VarId var = storage.memory(read);
      // Every rank needs the learning rate, which is as small as the powers of beta.
      if (!training.isOptimizerState[var] || !program[var].persistable || isCounted[var] ||
          elementCount(program[var].type.dims) == 1)
        continue;
      isCounted[var] = true;
      bytes = saturatingAdd(bytes, byteSize(program[var].type).value_or(0));
    }
    stateBytes_.push_back(bytes);
  }
  std::ranges::sort(stateBytes_, std::greater());
}

std::int64_t OptimizerShards::savedBytes(std::size_t ranks) const {
  std::vector<std::int64_t> shares(ranks);
  for (const std::int64_t bytes : stateBytes_) *std::ranges::min_element(shares) += bytes;
  return std::accumulate(shares.begin(), shares.end(), std::int64_t{0}) - std::ranges::max(shares);
}

}  // namespace proglint
