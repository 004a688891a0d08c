#include <fmt/format.h>

#include <optional>

#include "analysis/memory/bindings.h"
#include "cli/common_options.h"
#include "driver/fingerprints.h"
#include "load/find/program_pairs.h"
#include "load/model.h"
#include "report/diff/diff.h"
#include "rules/interface_findings.h"
#include "rules/load_failure.h"
#include "support/usage_error.h"

namespace proglint::diff_command {
namespace {

class Diff : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{
        {"OLD", "", "The earlier program or folder; - is standard input", &old_, {}, true},
        {"NEW", "", "The later program or folder", &new_, {}, true}};
    output_.addTo(all);
    all.insert(
        all.end(),
        {{"--all", "", "List every change in text, however many", &showAll_},
         {"--exit-zero", "", "Exit with 0 even if a caller would break", &exitZero_},
         {"--label", "NAME", "Call both files by this name, as git does", &label_},
         {"--shape", "NAME=DIMS", "For the peak memory, an input's shape: x=1,3,640,640", &shapes_},
         {"--no-weights", "", "Leave the weights unread", &noWeights_}});
    analysis_.addRelease(all);
    return all;
  }

  int run(Console& console) override {
    for (const std::string& shape : shapes_) bindings_.inputs.push_back(parseShape(shape));
    const auto pairs = pairPrograms(old_, new_);
    if (!label_.empty() && pairs.size() > 1)
      throw UsageError("--label needs a single pair of programs");
    Batch batch;
    for (const ProgramPair& pair : pairs) {
      try {
        batch.files.push_back(examine(pair, console));
        assignFingerprints(batch.files.back());
      } catch (const UsageError& error) {
        console.tell(error.what());
        batch.usageFailed = true;
      }
    }
    const int exitCode = output_.write(batch, console);
    return exitZero_ && exitCode == 1 ? 0 : exitCode;
  }

 private:
  [[nodiscard]] std::string nameOf(const std::string& path, std::string_view side) const {
    return path.empty() || label_.empty() ? path : fmt::format("{}/{}", side, label_);
  }

  std::optional<Model> load(const std::string& path, std::string_view which, Console& console,
                            FileReport& report) const {
    if (path.empty()) return std::nullopt;
    try {
      return loadModel(path, console.in, {.unread = noWeights_});
    } catch (const LoadError& error) {
      report.diagnostics.push_back(diagnoseLoadFailure(error));
      report.diagnostics.back().message.insert(0, fmt::format("on the {} side, ", which));
      report.diagnostics.back().data.emplace_back("side", std::string(which));
      return std::nullopt;
    }
  }

  FileReport examine(const ProgramPair& pair, Console& console) const {
    const DiffNames names{nameOf(pair.before, "a"), nameOf(pair.after, "b")};
    const std::string& path = pair.after.empty() ? pair.before : pair.after;
    FileReport report{.path = label_.empty() ? path : label_};
    const auto before = load(pair.before, "old", console, report);
    const auto after = load(pair.after, "new", console, report);
    if (!before && !pair.before.empty() && after && label_.empty()) report.path = pair.before;
    if (!output_.isJson()) report.text = diffHeading(names, output_.style(console));
    if (after) report.format = after->program.format;
    if (!before || !after) {
      if (pair.after.empty()) report.diagnostics.push_back(diagnoseRemovedProgram());
      if (output_.isJson()) report.json = diffJson(names, nullptr);
      if (after && pair.before.empty() && !output_.isJson()) report.text += "a new program\n";
      return report;
    }
    Facts older(*before, analysis_.get().analysis);
    Facts newer(*after, analysis_.get().analysis);
    const ProgramDiff diff(older, newer, bindings_);
    report.kind = newer.get<Roles>().kind();
    for (const InterfaceChange& change : diff.ports) {
      // Text lists them all, and then repeats as findings only those that fail the run.
      if (change.breaking || output_.isJson())
        report.diagnostics.push_back(diagnoseInterfaceChange(after->program, change));
    }
    if (output_.isJson()) {
      report.json = diffJson(names, &diff);
    } else {
      report.text += diffText(diff, showAll_, output_.style(console));
    }
    return report;
  }

  std::string old_;
  std::string new_;
  std::string label_;
  std::vector<std::string> shapes_;
  ShapeBindings bindings_{.batch = 1};
  OutputFlags output_;
  AnalysisFlags analysis_;
  bool showAll_ = false;
  bool exitZero_ = false;
  bool noWeights_ = false;
};

}  // namespace

extern const CommandEntry kCommand{
    "diff", "Show what changed between two exports, and whether a caller breaks",
    makeCommand<Diff>};

}  // namespace proglint::diff_command
