#include <fmt/format.h>

#include <cmath>
#include <ostream>
#include <utility>

#include "cli/common_options.h"
#include "report/check/listing.h"
#include "report/parallel/report.h"
#include "report/text_report.h"
#include "rules/context.h"
#include "rules/registry.h"
#include "support/usage_error.h"

namespace proglint::parallel_command {
namespace {

std::vector<const Rule*> parallelRules() { return rulesNamed(groupName(Group::Parallel)); }

void runParallelRules(Facts& facts, FileReport& report) {
  RuleContext context(facts, report.policy.settings->rules);
  for (const Rule* rule : parallelRules()) context.run(*rule);
  report.take(std::move(context).takeResults());
  sortByPlace(report.diagnostics);
}

/// Standard output holds the graphs alone, so that Graphviz can read it.
int writeDot(const Batch& batch, Console& console) {
  for (const FileReport& file : batch.files) console.out << file.text;
  writeConciseReport(console.err, batch.files, Style());
  return batch.exitCode();
}

class Parallel : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{
        pathsOption(paths_),
        {"--devices", "N", "The number of replicas (default: 2)", &devices_},
        {"--fuse-memory-size", "MIB",
         "Merge layers up to this size; 0 makes one group (default: -1, a group for each layer)",
         &sizes_.mebibytes},
        {"--fuse-group-size", "N", "If above 1, stop merging past N gradients (default: 1)",
         &sizes_.pairs},
        {"--no-listing", "", "Leave the edges, groups and buffers out of the text", &noListing_}};
    output_.addTo(all, {"text", "json", "dot"});
    analysis_.addRelease(all);
    return all;
  }

  int run(Console& console) override {
    if (devices_ < 1)
      throw UsageError(fmt::format("--devices must be at least 1, not {}", devices_));
    if (!std::isfinite(sizes_.mebibytes)) throw UsageError("--fuse-memory-size must be a number");
    const Style style = output_.style(console);
    const auto examine = [&](Facts& facts, FileReport& report) { describe(facts, report, style); };
    const Batch batch =
        examineFiles(paths_, analysis_.get(), console, examine, {.rules = parallelRules()});
    return output_.format == "dot" ? writeDot(batch, console) : output_.write(batch, console);
  }

 private:
  void describe(Facts& facts, FileReport& report, const Style& style) const {
    const parallel::Replication replication(facts, devices_, sizes_);
    runParallelRules(facts, report);
    if (output_.isJson()) {
      report.json = replicationJson(facts, replication);
    } else if (output_.format == "dot") {
      report.text = replicationDot(facts, replication, report.path);
    } else {
      report.text = programHeadline(facts, report.path, style);
      if (!noListing_) {
        parallel::appendGraphListing(report.text, facts, style);
        appendFusionListing(report.text, facts, replication, style);
      }
      appendOverview(report.text, facts, replication, style);
    }
  }

  std::vector<std::string> paths_;
  std::int64_t devices_ = 2;
  parallel::FusionSizes sizes_;
  bool noListing_ = false;
  OutputFlags output_;
  AnalysisFlags analysis_;
};

}  // namespace

extern const CommandEntry kCommand{
    "parallel", "Show what a program does on several devices, and whether that is safe",
    makeCommand<Parallel>};

}  // namespace proglint::parallel_command
