#include <fmt/format.h>

#include <optional>

#include <utility>
#include "analysis/memory/bindings.h"
#include "cli/common_options.h"
#include "load/find/program_pairs.h"
#include "load/model.h"
#include "report/diff/diff.h"
#include "rules/interface_findings.h"
#include "rules/load_failure.h"
#include "rules/registry.h"
#include "support/usage_error.h"

namespace proglint::diff_command {
namespace {

constexpr std::string_view kRule = "interface-changed";

/// The text lists every change, and then repeats as findings only those that matter.
void dropRepeatedNotes(Batch& batch) {
  for (FileReport& file : batch.files) {
    std::erase_if(file.diagnostics, [&](const Diagnostic& found) {
      return found.rule == kRule && found.severity == Severity::Note &&
             !file.isFailedBy(found.severity);
    });
  }
}

class Diff : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{
        {"OLD", "", "The earlier model or folder; - is standard input", &old_, {}, true},
        {"NEW", "", "The later model or folder", &new_, {}, true}};
    output_.addTo(all);
    all.insert(all.end(),
               {{"--all", "", "List every change in text, even if there are many", &showAll_},
                {"--exit-zero", "", "Exit with 0 even if a caller would break", &exitZero_},
                {"--label", "NAME", "Show both files under this name, as git does", &label_},
                {"--no-weights", "", "Do not read the weights", &noWeights_}});
    analysis_.addShapes(all);
    analysis_.addRelease(all);
    return all;
  }

  int run(Console& console) override {
    flags_ = analysis_.get().analysis;
    const auto pairs = pairPrograms(old_, new_);
    if (!label_.empty() && pairs.size() > 1)
      throw UsageError("--label needs a single pair of programs");
    const std::vector<const Rule*> rules{findRule(kRule)};
    Workspace workspace(console.options.configFile, console.options.isolated, {.implied = rules});
    Batch batch;
    for (const ProgramPair& pair : pairs) {
      const std::string& present = pair.after.empty() ? pair.before : pair.after;
      FileReport report{.path = label_.empty() ? present : label_};
      report.policy = workspace.lookUp(report.path);
      // A finding is about a pair, so its fingerprint takes a path only to meet a baseline.
      if (report.policy.settings->baselineFile.empty()) report.policy.names.stable.clear();
      try {
        examine(pair, console, report);
        batch.files.push_back(std::move(report));
      } catch (const UsageError& error) {
        addUnchecked(batch, report.path, error.what(), workspace, console);
      }
    }
    conclude(batch, {.rules = rules}, console);
    if (!output_.isJson()) dropRepeatedNotes(batch);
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

  void examine(const ProgramPair& pair, Console& console, FileReport& report) const {
    const DiffNames names{nameOf(pair.before, "a"), nameOf(pair.after, "b")};
    const auto before = load(pair.before, "old", console, report);
    const auto after = load(pair.after, "new", console, report);
    if (!before && !pair.before.empty() && after && label_.empty()) report.path = pair.before;
    if (!output_.isJson()) report.text = diffHeading(names, output_.style(console));
    if (after) report.format = after->program.format;
    if (!before || !after) {
      if (pair.after.empty()) report.diagnostics.push_back(diagnoseRemovedProgram());
      if (output_.isJson()) report.json = diffJson(names, nullptr);
      if (after && pair.before.empty() && !output_.isJson()) report.text += "a new program\n";
      return;
    }
    const Settings& settings = *report.policy.settings;
    AnalysisOptions flags = flags_;
    nameSoleInput(*after, flags.shapes);
    const AnalysisOptions chosen = analysisOptionsFor(flags, settings);
    Facts older(*before, chosen);
    Facts newer(*after, chosen);
    const ProgramDiff diff(older, newer,
                           {.inputs = {chosen.shapes.begin(), chosen.shapes.end()},
                            .batch = chosen.batch.value_or(1)});
    report.kind = newer.get<Roles>().kind();
    RuleContext context(newer, settings.rules);
    context.run(*findRule(kRule), [&](RuleContext& running) {
      reportInterfaceChanges(running, diff.ports);
      reportSidecarChanges(running, diff.sidecars);
    });
    report.take(std::move(context).takeResults());
    if (output_.isJson()) {
      report.json = diffJson(names, &diff);
    } else {
      report.text += diffText(diff, showAll_, output_.style(console));
    }
  }

  std::string old_;
  std::string new_;
  std::string label_;
  AnalysisOptions flags_;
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
