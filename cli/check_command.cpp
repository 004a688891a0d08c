#include "analysis/deletion/eager_deletion.h"
#include "cli/check_reports.h"
#include "cli/rule_flags.h"
#include "config/policy.h"
#include "driver/baselines.h"
#include "driver/suppressions.h"
#include "report/check/listing.h"
#include "rules/context.h"

namespace proglint::check_command {
namespace {

class Check : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{pathsOption(paths_)};
    reports_.addTo(all);
    all.push_back({"--no-listing", "", "Leave the ops out of text and JSON", &noListing_});
    rules_.addTo(all);
    all.push_back(
        {"--write-baseline", "FILE", "Accept today's findings and write them here", &newBaseline_});
    analysis_.addRelease(all);
    analysis_.addEagerDeletion(all);
    analysis_.addWeights(all);
    return all;
  }

  int run(Console& console) override {
    reports_.prepare();
    const Style style = reports_.style(console);
    Batch batch =
        examineFiles(paths_, analysis_.get(), console,
                     [&](Facts& facts, FileReport& report) { examine(facts, report, style); },
                     {rules_.layer(), [&](FileReport& report) { finish(report); }});
    reportStaleSuppressions(batch, console);
    if (newBaseline_.empty()) {
      applyBaselines(batch, console);
    } else {
      writeBaseline(newBaseline_, batch, console);
    }
    const Totals totals = addUp(batch.files, std::nullopt);
    reports_.write(batch, totals, console);
    return batch.exitCode(totals);
  }

 private:
  void examine(Facts& facts, FileReport& report, const Style& style) const {
    auto [diagnostics, skipped] = runRules(facts, report.settings->rules);
    report.diagnostics = std::move(diagnostics);
    report.skipped = std::move(skipped);
    if (reports_.wants("text")) {
      report.variablesFreed = facts.get<EagerDeletion>().freeCount();
      report.text = programHeadline(facts, report.path, style);
      if (!noListing_) appendTextListing(report.text, facts, style);
    }
    if (reports_.wants("json") && !noListing_) report.json = jsonListing(facts);
  }

  void finish(FileReport& report) const {
    if (!report.format && !noListing_) report.json = R"("blocks":[])";
    applyPolicy(*report.settings, report.skipped, report.diagnostics);
    applySuppressions(report);
  }

  std::vector<std::string> paths_;
  CheckReports reports_;
  RuleFlags rules_;
  AnalysisFlags analysis_;
  std::string newBaseline_;
  bool noListing_ = false;
};

}  // namespace

extern const CommandEntry kCommand{
    "check", "List every op and every variable freed, then the findings", makeCommand<Check>};

}  // namespace proglint::check_command
