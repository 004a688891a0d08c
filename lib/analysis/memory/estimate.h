#pragma once

#include "analysis/memory/budget.h"
#include "analysis/memory/planner.h"
#include "analysis/memory/usage.h"

namespace proglint {

inline constexpr std::int64_t kMaxAlignment = std::int64_t{1} << 24U;

struct MemoryRequest {
  ShapeBindings bindings;
  std::optional<std::int64_t> budget;
  std::int64_t alignment = 1;
};

/// All that `proglint memory` works out for one program.
struct MemoryEstimate {
  /// Throws UsageError for shapes that do not suit the inputs, and for sizes that overflow.
  MemoryEstimate(Facts& facts, MemoryRequest asked);

  MemoryRequest request;
  MemoryUsage usage;
  /// For `usage.buffers`. It has passed the validator.
  Plan plan;
  std::optional<BudgetVerdict> budget;
};

}  // namespace proglint
