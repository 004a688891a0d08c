#pragma once

#include <optional>
#include <string_view>

#include <string>
#include "analysis/memory/usage.h"

namespace proglint {

/// Reads "512MiB", "512M", "1.5 GB" or a number of bytes. Throws UsageError.
std::int64_t parseBudget(std::string_view text);

struct BudgetVerdict {
  std::int64_t bytes = 0;
  /// The need is known, and is not above the budget.
  bool fits = false;
  /// 0 if no batch fits. Nothing if the need is unknown or no input has a dynamic first dimension.
  std::optional<std::int64_t> largestBatch;

  /// "the largest batch that fits is 12", or why there is none. Empty if that is not known.
  [[nodiscard]] std::string advice() const;
};

/// `usage` is the one for `bindings`. Other batches are sized afresh, since the peak moves from op
/// to op as the batch grows.
BudgetVerdict judgeBudget(Facts& facts, const ShapeBindings& bindings, const MemoryUsage& usage,
                          std::int64_t budget);

}  // namespace proglint
