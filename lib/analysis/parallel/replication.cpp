#include "analysis/parallel/replication.h"

#include "analysis/parallel/separation.h"
#include "ops/traits.h"
#include "support/checked.h"

namespace proglint::parallel {

Replication::Replication(Facts& facts, std::int64_t deviceCount, FusionSizes sizes)
    : devices(deviceCount), fusion(planFusion(facts.program, facts.get<Gradients>().dense, sizes)) {
  const auto& ties = facts.get<Separation>().ties;
  for (const Tie& tie : ties) {
    if (facts.program[tie.op].is(Trait::Reduces)) ownReductions += tie.count;
  }
  if (devices == 1) return;
  separable = ties.empty();
  unfusedAllReduces = facts.get<Gradients>().dense.size();
  fusedAllReduces = fusion.groups.size();
  bytes = fusion.bytes;
  ringBytes = bytes ? checkedMultiply(*bytes - *bytes / devices, 2) : std::nullopt;
}

}  // namespace proglint::parallel
