#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace proglint {

struct Release;

using InputShapes = std::map<std::string, std::vector<std::int64_t>>;

enum class BudgetFigure : std::uint8_t {
  Resident,  ///< What the process grows by in Paddle's CPU predictor.
  Tensors,   ///< The parameters and the peak of the other tensors.
};

/// What the user tells the analyses that the file does not.
struct AnalysisOptions {
  /// Null for the one that fits the file.
  const Release* release = nullptr;
  /// Block 0's skip list.
  std::vector<std::string> keep;
  /// Persistable variables that may be freed all the same.
  std::vector<std::string> unpersist;
  /// Each c_broadcast of an unpersisted variable starts a new life of it.
  bool shard = false;
  /// The program is only the forward or only the backward half.
  bool partial = false;
  /// A program with no fetch op is one that the executor gets with a `fetch_list`, and no export.
  bool allowNoOutputs = false;
  /// Sizes for the dynamic dimensions of the inputs.
  InputShapes shapes;
  std::optional<std::int64_t> batch;
  /// The bytes that a run may need.
  std::optional<std::int64_t> budget;
  /// What the budget is for; by default the resident figure where there is one.
  std::optional<BudgetFigure> budgetFor;
  /// The most iterations of a loop whose end depends on the data.
  std::optional<std::int64_t> maxIterations;
  /// The bound of a dimension that depends on the data and has no other.
  std::optional<std::int64_t> maxDim;
};

}  // namespace proglint
