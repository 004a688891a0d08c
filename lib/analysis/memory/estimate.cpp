#include "analysis/memory/estimate.h"

#include <utility>

#include "analysis/memory/bindings.h"
#include "analysis/memory/plan_validator.h"
#include "support/usage_error.h"

namespace proglint {

MemoryEstimate::MemoryEstimate(Facts& facts, MemoryRequest asked)
    : request(std::move(asked)), usage(facts, request.bindings) {
  checkBindings(facts.program, usage.shapes.inputs(), request.bindings);
  if (usage.overflows) throw UsageError("the sizes overflow: the tensors would take over 4 EiB");
  plan = planArena(usage.buffers, request.alignment);
  if (const auto fault = planFault(usage.buffers, plan, request.alignment))
    throw UsageError("the plan is not valid, which is a bug in proglint: " + *fault);
  if (request.budget) budget = judgeBudget(facts, request.bindings, usage, *request.budget);
}

}  // namespace proglint
