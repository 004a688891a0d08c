#include <fmt/format.h>

#include <bit>
#include <ostream>

#include "cli/common_options.h"
#include "report/check/listing.h"
#include "report/memory/report.h"
#include "report/text_report.h"
#include "rules/memory_findings.h"
#include "support/usage_error.h"

namespace proglint::memory_command {
namespace {

class Memory : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{pathsOption(paths_)};
    analysis_.addSizes(all);
    all.push_back(
        {"--align", "BYTES", "Align the offsets in the memory plan (default: 1)", &alignment_});
    output_.addTo(all, {"text", "json", "html", "csv", "csv-problem"});
    analysis_.addRelease(all);
    analysis_.addEagerDeletion(all);
    return all;
  }

  int run(Console& console) override {
    ModelOptions given = analysis_.get();
    given.settings.implied = memoryRules();
    checkAlignment();
    const Style style = output_.style(console);
    const Batch batch =
        examineFiles(paths_, given, console,
                     [&](Facts& facts, FileReport& report) { examine(facts, report, style); },
                     {.rules = memoryRules()});
    if (batch.files.empty() || output_.format == "text" || output_.isJson())
      return output_.write(batch, console);
    if (output_.format == "html") {
      writeMemoryPage(console.out, batch);
    } else if (batch.files.size() == 1) {
      console.out << batch.files.front().text;
    } else {
      throw UsageError(fmt::format("a CSV table holds one program, not {}", batch.files.size()));
    }
    writeConciseReport(console.err, batch.files, Style());
    return batch.exitCode();
  }

 private:
  void checkAlignment() const {
    if (alignment_ > kMaxAlignment ||
        !std::has_single_bit(static_cast<std::uint64_t>(alignment_)) || alignment_ < 1)
      throw UsageError(fmt::format("--align must be a power of two, up to {}", kMaxAlignment));
  }

  void examine(Facts& facts, FileReport& report, const Style& style) const {
    applySizes(facts, report.path);
    const MemoryEstimate estimate(facts, alignment_);
    report.take(
        runMemoryRules(facts, report.policy.settings->rules, output_.format.starts_with("csv")));
    if (output_.format == "text") {
      report.text = programHeadline(facts, report.path, style) + memoryText(facts, estimate, style);
    } else if (output_.isJson()) {
      report.json = memoryJson(facts, estimate);
    } else if (output_.format == "html") {
      report.json = memoryPageData(facts, estimate);
    } else {
      report.text = memoryCsv(facts.program, estimate, output_.format == "csv");
    }
  }

  std::vector<std::string> paths_;
  std::int64_t alignment_ = 1;
  OutputFlags output_;
  AnalysisFlags analysis_;
};

}  // namespace

extern const CommandEntry kCommand{
    "memory", "Show how much memory a model needs, where the peak is, and plan an arena",
    makeCommand<Memory>};

}  // namespace proglint::memory_command
