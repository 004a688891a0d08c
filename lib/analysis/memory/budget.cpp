#include "analysis/memory/budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>

#include "analysis/memory/resident/resident.h"
#include "support/checked.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

constexpr std::int64_t kLargestBatchTried = std::numeric_limits<std::int32_t>::max();

std::optional<std::int64_t> bytesOfUnit(std::string_view written) {
  std::string unit;
  for (const unsigned char letter : written) {
    if (letter != ' ') unit += static_cast<char>(std::tolower(letter));
  }
  if (unit.empty() || unit == "b") return 1;
  std::int64_t binary = 1;
  std::int64_t decimal = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    binary *= 1024;
    decimal *= 1000;
    // A bare letter is binary, as for Docker and ulimit.
    if (unit == prefix + "ib" || unit == prefix + "i" || unit == prefix) return binary;
    if (unit == prefix + "b") return decimal;
  }
  return std::nullopt;
}

/// The batch that `usage` was made for: the first leading dimension that the model leaves open.
std::optional<std::int64_t> currentBatch(const Program& program, const ShapeBindings& bindings,
                                         std::span<const VarId> inputs) {
  for (const VarId var : inputs) {
    const auto declared = program[var].type.dims;
    if (declared.empty() || declared.front() >= 0) continue;
    for (const auto& [name, dims] : bindings.inputs) {
      if (name == program[var].displayName() && dims.front() >= 0) return dims.front();
    }
    return bindings.batch;
  }
  return std::nullopt;
}

/// Frees the leading dimensions that hold the batch, so that `batch` alone sets them.
ShapeBindings withOpenBatch(const Program& program, ShapeBindings bindings,
                            std::span<const VarId> inputs, std::int64_t batch) {
  for (auto& [name, dims] : bindings.inputs) {
    for (const VarId var : inputs) {
      const auto declared = program[var].type.dims;
      if (name == program[var].displayName() && !declared.empty() && dims.front() == batch)
        dims.front() = declared.front();
    }
  }
  return bindings;
}

}  // namespace

std::int64_t parseBudget(std::string_view text) {
  const auto refuse = [&](std::string_view cause) {
    return UsageError(fmt::format("the budget `{}` {}; write it as 512MiB or 1.5GB", text, cause));
  };
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const std::size_t point = std::min(number.find('.'), number.size());
  const std::string_view decimals = number.substr(std::min(point + 1, number.size()));
  if (point == 0 || decimals.find('.') != std::string_view::npos) throw refuse("is not a size");
  const auto unit = bytesOfUnit(text.substr(number.size()));
  if (!unit) throw refuse("has an unknown unit");

  std::int64_t whole = 0;
  const std::string digits(number.substr(0, point));
  const bool parsed =
      std::from_chars(digits.data(), digits.data() + digits.size(), whole).ec == std::errc();
  const auto bytes = checkedMultiply(whole, *unit);
  if (!parsed || !bytes || *bytes > kMaxTotalBytes) throw refuse("overflows");
  std::int64_t fraction = 0;
  for (std::size_t place = decimals.size(); place-- > 0;)
    fraction = (fraction + (decimals[place] - '0') * *unit) / 10;
  return *bytes + fraction;
}

std::string_view budgetFigureName(BudgetFigure figure) {
  return figure == BudgetFigure::Resident ? "resident" : "tensors";
}

BudgetFigure parseBudgetFigure(std::string_view text) {
  for (const BudgetFigure figure : {BudgetFigure::Resident, BudgetFigure::Tensors}) {
    if (text == budgetFigureName(figure)) return figure;
  }
  throw UsageError(fmt::format("a budget is for `resident` or `tensors`, not for `{}`", text));
}

std::string BudgetVerdict::advice() const {
  if (!largestBatch) return "";
  if (*largestBatch == 0) return "the model does not fit even with a batch size of 1";
  return fmt::format("the largest batch that fits is {}", *largestBatch);
}

BudgetVerdict weighBudget(Facts& facts, const MemoryUsage& usage, std::int64_t budget) {
  const auto chosen = facts.options.budgetFor;
  const auto resident =
      chosen == BudgetFigure::Tensors ? std::nullopt : residentMemory(facts, usage);
  BudgetVerdict verdict{
      .bytes = budget,
      .figure = chosen.value_or(resident ? BudgetFigure::Resident : BudgetFigure::Tensors),
      .judgedBytes = resident ? resident->bytes() : usage.neededBytes()};
  verdict.figureIsKnown =
      verdict.figure == BudgetFigure::Resident ? resident.has_value() : usage.isComplete();
  if (verdict.judgedBytes > budget) {
    verdict.outcome = BudgetVerdict::Outcome::Missed;
  } else if (verdict.figureIsKnown) {
    verdict.outcome = BudgetVerdict::Outcome::Met;
  }
  return verdict;
}

ShapeBindings withBatch(const Program& program, const ShapeBindings& bindings,
                        std::span<const VarId> inputs, std::int64_t batch) {
  ShapeBindings changed = withOpenBatch(program, bindings, inputs,
                                        currentBatch(program, bindings, inputs).value_or(-1));
  changed.batch = batch;
  return changed;
}

BudgetVerdict judgeBudget(Facts& facts, const ShapeBindings& bindings, const MemoryUsage& usage,
                          std::int64_t budget) {
  BudgetVerdict verdict = weighBudget(facts, usage, budget);
  const auto batch = currentBatch(facts.program, bindings, usage.shapes.inputs());
  if (!batch || *batch == 0 || !verdict.figureIsKnown) return verdict;

  ShapeBindings open = withOpenBatch(facts.program, bindings, usage.shapes.inputs(), *batch);
  std::int64_t fitting = verdict.fits() ? *batch : 0;
  std::int64_t failing = verdict.fits() ? kLargestBatchTried + 1 : *batch;
  while (fitting + 1 < failing) {
    // Doubles until a batch fails, then bisects.
    open.batch =
        std::min(fitting + (failing - fitting) / 2, std::max<std::int64_t>(1, 2 * fitting));
    (weighBudget(facts, MemoryUsage(facts, open), budget).fits() ? fitting : failing) = *open.batch;
  }
  verdict.largestBatch = fitting;
  return verdict;
}

}  // namespace proglint
