#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/memory/usage.h"

namespace proglint {

/// Reads "512MiB", "512M", "1.5 GB" or a number of bytes. Throws UsageError.
std::int64_t parseBudget(std::string_view text);

/// "resident" or "tensors".
std::string_view budgetFigureName(BudgetFigure figure);
/// Throws UsageError.
BudgetFigure parseBudgetFigure(std::string_view text);

/// `bindings` with another batch, also in the shapes that hold the present one.
ShapeBindings withBatch(const Program& program, const ShapeBindings& bindings,
                        std::span<const VarId> inputs, std::int64_t batch);

struct BudgetVerdict {
  enum class Outcome : std::uint8_t {
    Met,
    Missed,
    /// What is known stays within the budget, and something is not known.
    Unknown,
  };

  std::int64_t bytes = 0;
  BudgetFigure figure = BudgetFigure::Tensors;
  /// That figure. Where it is not known, the parameters and the peak of what is.
  std::int64_t judgedBytes = 0;
  bool figureIsKnown = false;
  Outcome outcome = Outcome::Unknown;
  /// 0 if no batch fits. Nothing if the figure is unknown or no input has a dynamic first
  /// dimension.
  std::optional<std::int64_t> largestBatch;

  [[nodiscard]] bool fits() const { return outcome == Outcome::Met; }
  /// "the largest batch that fits is 12", or why there is none. Empty if that is not known.
  [[nodiscard]] std::string advice() const;
};

/// The verdict on one sizing, with no `largestBatch`. It judges the figure that the options name;
/// by default the resident one where that is known, and else the tensors.
BudgetVerdict weighBudget(Facts& facts, const MemoryUsage& usage, std::int64_t budget);

/// The same with `largestBatch`. `usage` is the one for `bindings`. Other batches are sized afresh,
/// since the peak moves from op to op as the batch grows.
BudgetVerdict judgeBudget(Facts& facts, const ShapeBindings& bindings, const MemoryUsage& usage,
                          std::int64_t budget);

}  // namespace proglint
