#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "driver/pipeline.h"
#include "report/style.h"
#include "semantics/options.h"

namespace proglint {

/// The required `PATH...` of the commands that take several.
Option pathsOption(std::vector<std::string>& paths);

/// `--format` and `--color`.
struct OutputFlags {
  std::string format = "text";
  std::string color = "auto";

  void addTo(std::vector<Option>& options, std::vector<std::string> formats = {"text", "json"});
  [[nodiscard]] bool isJson() const { return format == "json"; }
  [[nodiscard]] Style style(const Console& console) const;

  /// Writes the batch as text or JSON, and returns the exit code. Only an error fails the run.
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

  [[nodiscard]] ModelOptions get() const;

 private:
  AnalysisOptions options_;
  std::string release_;
  WeightsChoice weights_;
};

}  // namespace proglint
