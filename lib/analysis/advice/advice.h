#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "analysis/advice/idle_tensors.h"
#include "analysis/advice/recompute.h"

namespace proglint {

struct BatchAdvice {
  std::int64_t batch = 0;
};

struct SizesAdvice {
  /// The inputs that change, with their whole shapes.
  std::vector<std::pair<VarId, std::vector<std::int64_t>>> inputs;
};

struct PrecisionAdvice {};

struct ShardingAdvice {
  std::size_t ranks = 0;
};

/// The advice on recomputing, precision and sharding, all followed at once.
struct CombinedAdvice {};

struct IdleAdvice {
  IdleCause cause = IdleCause::Kept;
  std::vector<IdleTensor> tensors;
};

struct AdviceItem {
  using Change = std::variant<BatchAdvice, SizesAdvice, RecomputeAdvice, PrecisionAdvice,
                              ShardingAdvice, CombinedAdvice, IdleAdvice>;

  Change change;
  /// The figure that the budget judges, after this change alone, and by how much it has fallen.
  std::int64_t bytes = 0;
  std::int64_t savedBytes = 0;
  /// The budget is then met.
  bool fits = false;
};

/// What would bring a SizedRun nearer to its budget.
struct MemoryAdvice {
  explicit MemoryAdvice(Facts& facts);

  /// The model is known to be above its budget. If not, there are no items.
  bool isCalledFor = false;
  /// Some tensor has no size, and is in no item's figures.
  bool isLowerBound = false;
  /// Those that meet the budget come first. Each saves something.
  std::vector<AdviceItem> items;
};

}  // namespace proglint
