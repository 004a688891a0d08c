#include "cli/common_options.h"
#include "report/summary/summary.h"

namespace proglint::summary_command {
namespace {

class Summarize : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{pathsOption(paths_)};
    output_.addTo(all);
    analysis_.addWeights(all);
    return all;
  }

  int run(Console& console) override {
    const Style style = output_.style(console);
    const auto summarize = [&](Facts& facts, FileReport& report) {
      const Summary summary(facts);
      if (output_.isJson()) {
        report.json = summaryJson(facts, summary);
      } else {
        report.text = summaryText(facts, summary, report.path, style);
      }
    };
    return output_.write(examineFiles(paths_, analysis_.get(), console, summarize), console);
  }

 private:
  std::vector<std::string> paths_;
  OutputFlags output_;
  AnalysisFlags analysis_;
};

}  // namespace

extern const CommandEntry kCommand{
    "summary", "Show inputs, outputs, op counts, parameters and where the bytes go",
    makeCommand<Summarize>};

}  // namespace proglint::summary_command
