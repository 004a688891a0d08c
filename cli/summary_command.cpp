#include "cli/common_options.h"
#include "report/summary/summary.h"

namespace proglint::summary_command {
namespace {

class Summarize : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{pathsOption(paths_)};
    output_.addTo(all);
    analysis_.addShapes(all);
    analysis_.addBatch(all);
    analysis_.addWeights(all);
    return all;
  }

  int run(Console& console) override {
    const Style style = output_.style(console);
    ModelOptions given = analysis_.get();
    given.shapesAreShared = true;
    const auto summarize = [&](Facts& facts, FileReport& report) {
      if (!given.analysis.shapes.empty()) applySizes(facts, report.path);
      const Summary summary(facts);
      if (output_.isJson()) {
        report.json = summaryJson(facts, summary);
      } else {
        report.text = summaryText(facts, summary, report.path, style);
      }
    };
    return output_.write(examineFiles(paths_, given, console, summarize), console);
  }

 private:
  std::vector<std::string> paths_;
  OutputFlags output_;
  AnalysisFlags analysis_;
};

}  // namespace

extern const CommandEntry kCommand{
    "summary", "Show inputs and their limits, outputs, ops, parameters, FLOPs and bytes",
    makeCommand<Summarize>};

}  // namespace proglint::summary_command
