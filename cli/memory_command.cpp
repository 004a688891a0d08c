#include <fmt/format.h>

#include <bit>
#include <limits>
#include <ostream>

#include "analysis/memory/bindings.h"
#include "cli/common_options.h"
#include "config/settings.h"
#include "report/check/listing.h"
#include "report/memory/findings.h"
#include "report/memory/report.h"
#include "report/text_report.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint::memory_command {
namespace {

constexpr std::int64_t kNotGiven = std::numeric_limits<std::int64_t>::min();

class Memory : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{
        pathsOption(paths_),
        {"--shape", "NAME=DIMS", "The shape of an input: image=1,3,640,640", &shapeFlags_},
        {"--batch", "N", "The leading dynamic dimensions (default: 1)", &batch_},
        {"--budget", "SIZE", "Fail if the need is unknown or above this: 512MiB", &budget_},
        {"--align", "BYTES", "Align the plan's offsets (default: 1)", &alignment_}};
    output_.addTo(all, {"text", "json", "html", "csv", "csv-problem"});
    analysis_.addRelease(all);
    analysis_.addEagerDeletion(all);
    return all;
  }

  int run(Console& console) override {
    readFlags();
    const Style style = output_.style(console);
    const Batch batch =
        examineFiles(paths_, analysis_.get(), console,
                     [&](Facts& facts, FileReport& report) { examine(facts, report, style); });
    if (batch.files.empty() || output_.format == "text" || output_.isJson())
      return output_.write(batch, console);
    const Totals totals = addUp(batch.files, Severity::Error);
    if (output_.format == "html") {
      writeMemoryPage(console.out, batch.files, totals);
    } else if (batch.files.size() == 1) {
      console.out << batch.files.front().text;
    } else {
      throw UsageError(fmt::format("a CSV table holds one program, not {}", batch.files.size()));
    }
    writeConciseReport(console.err, batch.files, Style());
    return batch.exitCode(totals);
  }

 private:
  void readFlags() {
    for (const std::string& flag : shapeFlags_) {
      const auto [name, dims] = parseShape(flag);
      if (shapes_.try_emplace(name, dims).first->second != dims)
        throw UsageError(fmt::format("--shape gives `{}` two different shapes", name));
    }
    if (batch_ != kNotGiven && batch_ < 1) throw UsageError("--batch must be at least 1");
    if (!budget_.empty()) parseBudget(budget_);
    if (alignment_ > kMaxAlignment ||
        !std::has_single_bit(static_cast<std::uint64_t>(alignment_)) || alignment_ < 1)
      throw UsageError(fmt::format("--align must be a power of two, up to {}", kMaxAlignment));
  }

  /// The flags win over the config.
  [[nodiscard]] MemoryRequest requestFor(const Settings& settings) const {
    InputShapes shapes = shapes_;
    shapes.insert(settings.shapes.begin(), settings.shapes.end());
    const std::string& budget = budget_.empty() ? settings.budget : budget_;
    return {.bindings = {.inputs = {shapes.begin(), shapes.end()},
                         .batch = batch_ != kNotGiven ? batch_ : settings.batch.value_or(1)},
            .budget = budget.empty() ? std::nullopt : std::optional(parseBudget(budget)),
            .alignment = alignment_};
  }

  [[nodiscard]] MemoryEstimate estimateFor(Facts& facts, const FileReport& report) const {
    try {
      return {facts, requestFor(*report.settings)};
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", report.path, error.what()));
    }
  }

  void examine(Facts& facts, FileReport& report, const Style& style) const {
    const MemoryEstimate estimate = estimateFor(facts, report);
    report.diagnostics = memoryFindings(facts.program, estimate);
    if (output_.format == "text") {
      report.text = programHeadline(facts, report.path, style) + memoryText(facts, estimate, style);
    } else if (output_.isJson()) {
      report.json = memoryJson(facts, estimate);
    } else if (output_.format == "html") {
      report.json = memoryPageData(facts, estimate);
    } else {
      report.text = memoryCsv(facts.program, estimate, output_.format == "csv");
      if (!estimate.usage.unknown.empty())
        report.diagnostics.push_back(omissionFinding(estimate.usage));
    }
  }

  std::vector<std::string> paths_;
  std::vector<std::string> shapeFlags_;
  InputShapes shapes_;
  std::int64_t batch_ = kNotGiven;
  std::string budget_;
  std::int64_t alignment_ = 1;
  OutputFlags output_;
  AnalysisFlags analysis_;
};

}  // namespace

extern const CommandEntry kCommand{
    "memory", "Show how much memory a model needs, where the peak is, and plan an arena",
    makeCommand<Memory>};

}  // namespace proglint::memory_command
