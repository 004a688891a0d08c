#include <sstream>

#include "cli/common_options.h"
#include "driver/inputs.h"
#include "ir/limits.h"
#include "report/summary.h"
#include "support/contains.h"
#include "support/files.h"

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
    // A PIR program does not keep its text, and standard input cannot be read twice.
    const std::string piped =
        contains(paths_, kStandardInputPath) ? readStream(console.in, kMaxFileBytes + 1) : "";
    std::istringstream replay(piped);
    Console inner{
        replay,         console.out, console.err, console.wantsColor, console.wantsProgress,
        console.options};
    const auto summarize = [&](Facts& facts, FileReport& report) {
      const bool reread = facts.program.isPir() && !facts.path.empty();
      const Summary summary(facts, reread ? readFile(toPath(facts.path)) : piped);
      if (output_.isJson()) {
        report.json = summaryJson(facts, summary);
      } else {
        report.text = summaryText(facts, summary, report.path, style);
      }
    };
    return output_.write(examineFiles(paths_, analysis_.get(), inner, summarize), console);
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
