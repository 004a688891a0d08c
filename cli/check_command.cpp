#include "analysis/deletion/eager_deletion.h"
#include "analysis/memory/estimate.h"
#include "cli/check_reports.h"
#include "cli/rule_flags.h"
#include "driver/job_pipeline.h"
#include "edit/fixes/fixable.h"
#include "report/check/listing.h"
#include "rules/context.h"
#include "rules/registry.h"

namespace proglint::check_command {
namespace {

class Check : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{pathsOption(paths_)};
    reports_.addTo(all);
    all.push_back({"--no-listing", "", "Do not list the ops in text and JSON", &noListing_});
    all.push_back(jobOption(job_));
    rules_.addTo(all);
    all.push_back({"--write-baseline", "FILE",
                   "Accept the current findings and save them in this file", &newBaseline_});
    analysis_.addSizes(all);
    analysis_.addRelease(all);
    analysis_.addEagerDeletion(all);
    analysis_.addWeights(all);
    return all;
  }

  int run(Console& console) override {
    reports_.prepare();
    const Style style = reports_.style(console);
    ModelOptions given = analysis_.get();
    given.settings = rules_.layer();
    given.shapesAreShared = true;
    const auto each = [&](Facts& facts, FileReport& report) { examine(facts, report, style); };
    const Judging judging{.rules = rulesNamed("all"), .reviews = true, .newBaseline = newBaseline_};
    const JobReporting ofJob{reports_.wants("text"), reports_.wants("json"), !noListing_, style};
    // The report on a job takes the place of its ranks' ops.
    noListing_ = noListing_ || job_;
    Batch batch = job_ ? examineJob(paths_, given, console, each, judging, ofJob)
                       : examineFiles(paths_, given, console, each, judging);
    for (FileReport& report : batch.files) {
      if (!report.format && !noListing_) report.json = R"("blocks":[])";
    }
    return reports_.write(batch, console);
  }

 private:
  void examine(Facts& facts, FileReport& report, const Style& style) const {
    if (givesSizes(facts.options) || facts.options.budget) applySizes(facts, report.path);
    const Settings& settings = *report.policy.settings;
    report.take(
        runRules(facts, settings.rules, [&](const Rule& rule) { return settings.isOn(rule); }));
    markFixableForTargets(facts, report.policy, report.diagnostics);
    // No other format says what is fixable.
    if (reports_.wants("json")) markFixable(facts, report.policy, report.diagnostics);
    if (reports_.wants("text")) {
      report.variablesFreed = facts.get<EagerDeletion>().freeCount();
      if (!job_) report.text = programHeadline(facts, report.path, style);
      if (!noListing_) appendTextListing(report.text, facts, style);
    }
    if (reports_.wants("json") && !noListing_) report.json = jsonListing(facts);
  }

  std::vector<std::string> paths_;
  CheckReports reports_;
  RuleFlags rules_;
  AnalysisFlags analysis_;
  std::string newBaseline_;
  bool noListing_ = false;
  bool job_ = false;
};

}  // namespace

extern const CommandEntry kCommand{
    "check", "Find faults in a model, and list what is freed after each op", makeCommand<Check>};

}  // namespace proglint::check_command
