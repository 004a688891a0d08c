#include "analysis/eager_deletion.h"
#include "cli/common_options.h"
#include "cli/rule_flags.h"
#include "config/policy.h"
#include "report/json_report.h"
#include "report/listing.h"
#include "report/text_report.h"
#include "rules/context.h"

namespace proglint::check_command {
namespace {

class Check : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{pathsOption(paths_)};
    output_.addTo(all, {"text", "concise", "json"});
    all.push_back({"--no-listing", "", "Leave the ops out of text and JSON", &noListing_});
    rules_.addTo(all);
    analysis_.addRelease(all);
    analysis_.addEagerDeletion(all);
    analysis_.addWeights(all);
    return all;
  }

  int run(Console& console) override {
    const Style style = output_.style(console);
    rules_.layer().applyTo(settings_);
    Batch batch =
        examineFiles(paths_, analysis_.get(), console,
                     [&](Facts& facts, FileReport& report) { examine(facts, report, style); });
    for (FileReport& file : batch.files) applyPolicy(settings_, file.skipped, file.diagnostics);
    const Totals totals = addUp(batch.files, settings_.failOn);
    if (batch.files.empty()) return batch.exitCode(totals);
    if (output_.isJson()) {
      for (FileReport& file : batch.files) {
        if (!file.format && !noListing_) file.json = R"("blocks":[])";
      }
      writeJsonReport(console.out, batch.files, totals);
    } else if (output_.format == "concise") {
      writeConciseReport(console.out, batch.files, style);
    } else {
      writeTextReport(console.out, batch.files, style);
      writeTextSummary(console.out, batch.files, totals, style);
    }
    return batch.exitCode(totals);
  }

 private:
  void examine(Facts& facts, FileReport& report, const Style& style) const {
    auto [diagnostics, skipped] = runRules(facts, settings_.rules);
    report.diagnostics = std::move(diagnostics);
    report.skipped = std::move(skipped);
    report.variablesFreed = facts.get<EagerDeletion>().freeCount();
    if (output_.format == "text") {
      report.text = programHeadline(facts, report.path, style);
      if (!noListing_) appendTextListing(report.text, facts, style);
    } else if (output_.isJson() && !noListing_) {
      report.json = jsonListing(facts);
    }
  }

  std::vector<std::string> paths_;
  OutputFlags output_;
  AnalysisFlags analysis_;
  RuleFlags rules_;
  Settings settings_;
  bool noListing_ = false;
};

}  // namespace

extern const CommandEntry kCommand{
    "check", "List every op and every variable freed, then the findings", makeCommand<Check>};

}  // namespace proglint::check_command
