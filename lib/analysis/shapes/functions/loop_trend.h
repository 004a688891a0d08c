#pragma once

#include <array>
#include <functional>
#include <vector>

#include "analysis/shapes/tensor.h"
#include "semantics/control_flow.h"

namespace proglint::shapes {

/// Tells from a loop's first iterations whether its condition will ever change. That is known only
/// where it compares counters that move by fixed steps.
class LoopTrend {
 public:
  LoopTrend(const Program& program, const Loop& loop);

  /// Call it after each iteration.
  void observe(const std::function<const Tensor&(VarId)>& valueOf);
  /// Whether a condition that was true in all of them stays so.
  [[nodiscard]] bool neverEnds() const;

 private:
  bool follow(const Program& program, const Op& op);

  /// The condition comes from copies, sums and factors, and at most one comparison.
  bool simple_ = true;
  const Op* comparison_ = nullptr;
  /// Its two operands, after each iteration.
  std::vector<std::array<double, 2>> operands_;
};

}  // namespace proglint::shapes
