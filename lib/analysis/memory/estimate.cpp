#include "analysis/memory/estimate.h"

#include "analysis/memory/bindings.h"
#include "analysis/memory/plan_validator.h"
#include "analysis/sidecars/sidecars.h"
#include "support/usage_error.h"

namespace proglint {

bool givesSizes(const AnalysisOptions& options) {
  return !options.shapes.empty() || options.batch.value_or(1) != 1;
}

SizedRun::SizedRun(Facts& facts) : bindings(deployedSizes(facts)), usage(facts, bindings) {
  checkBindings(facts.program, usage.shapes.inputs(), bindings);
  if (usage.overflows) throw UsageError("the sizes overflow: the tensors would take over 4 EiB");
  if (facts.options.budget) budget = judgeBudget(facts, bindings, usage, *facts.options.budget);
}

MemoryEstimate::MemoryEstimate(Facts& facts, std::int64_t alignTo)
    : usage(facts.get<SizedRun>().usage),
      budget(facts.get<SizedRun>().budget),
      resident(residentMemory(facts, usage)),
      alignment(alignTo),
      plan(planArena(usage.buffers, alignment)) {
  if (const auto fault = planFault(usage.buffers, plan, alignment))
    throw UsageError("the plan is not valid, which is a bug in proglint: " + *fault);
}

}  // namespace proglint
