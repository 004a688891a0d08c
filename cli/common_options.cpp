#include "cli/common_options.h"

#include <fmt/format.h>

#include <cmath>
#include <ostream>
#include <utility>

#include "analysis/memory/bindings.h"
#include "analysis/memory/estimate.h"
#include "ops/release.h"
#include "report/json_report.h"
#include "report/text_report.h"
#include "support/usage_error.h"

namespace proglint {

Option pathsOption(std::vector<std::string>& paths) {
  return {"PATH", "", "Models, archives, or folders to search; - is standard input",
          &paths, {}, true};
}

Option jobOption(bool& given) {
  return {"--job", "", "Treat the programs as the ranks of one job; file names give the ranks",
          &given};
}

void addFusionSizes(std::vector<Option>& options, parallel::FusionSizes& sizes) {
  options.push_back(
      {"--fuse-memory-size", "MIB",
       "Merge layers up to this size; 0 makes one group (default: -1, a group for each layer)",
       &sizes.mebibytes});
  options.push_back({"--fuse-group-size", "N",
                     "If above 1, stop merging past N gradients (default: 1)", &sizes.pairs});
}

parallel::FusionSizes checkedFusionSizes(parallel::FusionSizes sizes) {
  if (!std::isfinite(sizes.mebibytes)) throw UsageError("--fuse-memory-size must be a number");
  return sizes;
}

void OutputFlags::addTo(std::vector<Option>& options, std::vector<std::string> formats) {
  options.push_back(
      {"--format", "FORMAT", "Output format (default: text)", &format, std::move(formats)});
  options.push_back({"--color",
                     "WHEN",
                     "When to use colour (default: auto)",
                     &color,
                     {"auto", "always", "never"}});
}

Style OutputFlags::style(const Console& console) const {
  return color == "always" || (color == "auto" && console.wantsColor) ? Style::colored() : Style();
}

int OutputFlags::write(const Batch& batch, Console& console) const {
  if (!batch.jobText.empty()) console.out << batch.jobText << '\n';
  isJson() ? writeJsonReport(console.out, batch)
           : writeTextReport(console.out, batch.files, style(console));
  return batch.exitCode();
}

void AnalysisFlags::addRelease(std::vector<Option>& options) {
  options.push_back(
      {"--paddle", "RELEASE",
       "The Paddle release whose op definitions apply (default: chosen from the file)", &release_,
       releaseNames()});
}

void AnalysisFlags::addEagerDeletion(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {
          {"--keep", "VAR", "Never free this variable of block 0", &options_.keep},
          {"--unpersist", "VAR", "Free this variable although it is persistable",
           &options_.unpersist},
          {"--shard", "", "Free --unpersist variables between broadcasts", &options_.shard},
          {"--partial", "", "The file is only a forward or a backward half", &options_.partial},
          {"--allow-no-outputs", "", "A program with no fetch op will be run with a fetch_list",
           &options_.allowNoOutputs},
      });
}

void AnalysisFlags::addWeights(std::vector<Option>& options) {
  options.insert(options.end(),
                 {
                     {"--weights", "PATH", "Weights file or folder, if not beside the program",
                      &weights_.path},
                     {"--no-weights", "", "Do not read the weights", &weights_.unread},
                 });
}

void AnalysisFlags::addShapes(std::vector<Option>& options) {
  options.push_back({"--shape", "NAME=DIMS", "The shape of an input: image=1,3,640,640", &shapes_});
}

void AnalysisFlags::addBatch(std::vector<Option>& options) {
  options.push_back(
      {"--batch", "N", "The size of each dynamic first dimension (default: 1)", &batch_});
}

void AnalysisFlags::addSizes(std::vector<Option>& options) {
  addShapes(options);
  addBatch(options);
  options.push_back({"--max-iterations", "N",
                     "Upper bound for the iterations of a loop that depends on the data",
                     &maxIterations_});
  options.push_back(
      {"--max-dim", "N", "Upper bound for a dimension that depends on the data", &maxDim_});
  options.push_back(
      {"--budget", "SIZE", "Fail if the memory needed is unknown or above this: 512MiB", &budget_});
  options.push_back({"--budget-for",
                     "FIGURE",
                     "What is compared with the budget (default: resident, where it is known)",
                     &budgetFor_,
                     {"resident", "tensors"}});
}

ModelOptions AnalysisFlags::get() const {
  AnalysisOptions chosen = options_;
  chosen.release = findRelease(release_);
  for (const std::string& flag : shapes_) {
    const auto [name, dims] = parseShape(flag);
    if (chosen.shapes.try_emplace(name, dims).first->second == dims) continue;
    throw UsageError(name == kUnnamedInput
                         ? "with several --shape flags, each needs a name: NAME=1,3,640,640"
                         : fmt::format("--shape gives `{}` two different shapes", name));
  }
  const auto count = [](std::string_view flag, std::int64_t given) -> std::optional<std::int64_t> {
    if (given == kNotGiven) return std::nullopt;
    if (given < 1) throw UsageError(fmt::format("{} must be at least 1", flag));
    return given;
  };
  chosen.batch = count("--batch", batch_);
  chosen.maxIterations = count("--max-iterations", maxIterations_);
  chosen.maxDim = count("--max-dim", maxDim_);
  if (!budget_.empty()) chosen.budget = parseBudget(budget_);
  if (!budgetFor_.empty()) chosen.budgetFor = parseBudgetFigure(budgetFor_);
  return {weights_, chosen};
}

void applySizes(Facts& facts, std::string_view path) {
  try {
    facts.get<SizedRun>();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace proglint
