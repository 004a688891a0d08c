#pragma once

#include <string>
#include <vector>

#include <cstdint>
#include <limits>
#include "analysis/parallel/fusion.h"
#include "cli/command.h"
#include "driver/pipeline.h"
#include "report/style.h"
#include "semantics/options.h"

namespace proglint {

/// The required `PATH...` of the commands that take several.
Option pathsOption(std::vector<std::string>& paths);

/// `--job`
Option jobOption(bool& given);

/// `--fuse-memory-size` and `--fuse-group-size`. Checking them throws UsageError.
void addFusionSizes(std::vector<Option>& options, parallel::FusionSizes& sizes);
parallel::FusionSizes checkedFusionSizes(parallel::FusionSizes sizes);

/// `--format` and `--color`.
struct OutputFlags {
  std::string format = "text";
  std::string color = "auto";

  void addTo(std::vector<Option>& options, std::vector<std::string> formats = {"text", "json"});
  [[nodiscard]] bool isJson() const { return format == "json"; }
  [[nodiscard]] Style style(const Console& console) const;

  /// Writes the batch as text or JSON, and returns the exit code.
  int write(const Batch& batch, Console& console) const;
};

/// The flags behind ModelOptions. A command adds the groups that bear on it.
class AnalysisFlags {
 public:
  /// `--paddle`
  void addRelease(std::vector<Option>& options);
  /// `--keep`, `--unpersist`, `--shard`, `--partial`
  void addEagerDeletion(std::vector<Option>& options);
  /// `--weights`, `--no-weights`
  void addWeights(std::vector<Option>& options);
  /// `--shape`
  void addShapes(std::vector<Option>& options);
  /// `--batch`
  void addBatch(std::vector<Option>& options);
  /// `--shape`, `--batch`, `--max-iterations`, `--max-dim`, `--budget`, `--budget-for`
  void addSizes(std::vector<Option>& options);

  /// Throws UsageError.
  [[nodiscard]] ModelOptions get() const;

 private:
  static constexpr std::int64_t kNotGiven = std::numeric_limits<std::int64_t>::min();

  AnalysisOptions options_;
  std::string release_;
  WeightsChoice weights_;
  std::vector<std::string> shapes_;
  std::int64_t batch_ = kNotGiven;
  std::int64_t maxIterations_ = kNotGiven;
  std::int64_t maxDim_ = kNotGiven;
  std::string budget_;
  std::string budgetFor_;
};

/// Sizes the model as the flags and the config say. Throws UsageError, which names `path`.
void applySizes(Facts& facts, std::string_view path);

}  // namespace proglint
