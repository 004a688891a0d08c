#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "cli/common_options.h"
#include "driver/job_pipeline.h"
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
        jobOption(job_),
        {"--devices-per-node", "N", "Show the traffic within nodes and between nodes separately",
         &topology_.devicesPerNode},
        {"--hierarchical", "", "All-reduce within each node, then between the nodes",
         &topology_.hierarchical},
        {"--communicators", "N", "Spread the all-reduces over N rings (default: 1)",
         &topology_.communicators},
        {"--no-listing", "", "Leave the edges, groups and buffers out of the text", &noListing_}};
    addFusionSizes(all, sizes_);
    output_.addTo(all, {"text", "json", "dot"});
    analysis_.addRelease(all);
    return all;
  }

  int run(Console& console) override {
    checkFlags();
    const Style style = output_.style(console);
    if (job_) return runJob(console, style);
    const auto examine = [&](Facts& facts, FileReport& report) { describe(facts, report, style); };
    const Batch batch =
        examineFiles(paths_, analysis_.get(), console, examine, {.rules = parallelRules()});
    return output_.format == "dot" ? writeDot(batch, console) : output_.write(batch, console);
  }

 private:
  void checkFlags() const {
    if (devices_ < 1)
      throw UsageError(fmt::format("--devices must be at least 1, not {}", devices_));
    checkedFusionSizes(sizes_);
    if (topology_.communicators < 1) throw UsageError("--communicators must be at least 1");
    const std::int64_t perNode = topology_.devicesPerNode;
    if (perNode < 0) throw UsageError("--devices-per-node cannot be negative");
    if (topology_.hierarchical && perNode < 2)
      throw UsageError("--hierarchical needs --devices-per-node, with at least 2");
    if (!job_ && perNode > 0 && devices_ % perNode != 0) {
      throw UsageError(
          fmt::format("--devices must be a multiple of --devices-per-node, and is {}", devices_));
    }
    if (job_ && output_.format == "dot") throw UsageError("--job has no dot format");
  }

  int runJob(Console& console, const Style& style) const {
    std::vector<const Rule*> rules = parallelRules();
    for (const Rule* rule : rulesNamed(groupName(Group::Job))) rules.push_back(rule);
    const JobReporting reporting{!output_.isJson(), output_.isJson(), !noListing_, style,
                                 topology_};
    return output_.write(
        examineJob(paths_, analysis_.get(), console, runParallelRules, {.rules = rules}, reporting),
        console);
  }

  void describe(Facts& facts, FileReport& report, const Style& style) const {
    const parallel::Replication replication(facts, devices_, sizes_, topology_);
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
  parallel::Topology topology_;
  bool job_ = false;
  bool noListing_ = false;
  OutputFlags output_;
  AnalysisFlags analysis_;
};

}  // namespace

extern const CommandEntry kCommand{
    "parallel", "Show what a program does on several devices, and whether that is safe",
    makeCommand<Parallel>};

}  // namespace proglint::parallel_command
