#pragma once

#include "analysis/memory/budget.h"
#include "analysis/memory/planner.h"
#include "analysis/memory/resident/resident.h"
#include "analysis/memory/usage.h"

namespace proglint {

inline constexpr std::int64_t kMaxAlignment = std::int64_t{1} << 24U;

/// Whether the user chose a size, beyond the batch of 1 that is assumed.
bool givesSizes(const AnalysisOptions& options);

/// A run with the sizes and the budget of the options.
struct SizedRun {
  /// Throws UsageError for shapes that do not suit the inputs, and for sizes that overflow.
  explicit SizedRun(Facts& facts);

  ShapeBindings bindings;
  MemoryUsage usage;
  std::optional<BudgetVerdict> budget;
};

/// All that `proglint memory` works out for one program.
struct MemoryEstimate {
  MemoryEstimate(Facts& facts, std::int64_t alignTo);

  /// These two are those of the SizedRun.
  const MemoryUsage& usage;
  const std::optional<BudgetVerdict>& budget;
  std::optional<ResidentMemory> resident;
  std::int64_t alignment;
  /// For `usage.buffers`. It has passed the validator.
  Plan plan;
};

}  // namespace proglint
