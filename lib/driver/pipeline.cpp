#include "driver/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <numeric>

#include <utility>
#include "analysis/memory/bindings.h"
#include "analysis/shapes/shapes.h"
#include "driver/threads.h"
#include "driver/work_list.h"
#include "load/model.h"
#include "rules/load_failure.h"
#include "support/contains.h"
#include "support/suggest.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

struct FileOutcome {
  std::optional<FileReport> report;
  /// For standard error. They wait, so that their order does not depend on the threads.
  std::vector<std::string> messages;
  /// Why the file was not checked, if it was not.
  std::string failure;
};

/// A misspelt name would otherwise change nothing, silently.
void noteMissingVariables(const Facts& facts, std::string_view path, FileOutcome& outcome) {
  const Program& program = facts.program;
  const auto note = [&](std::string_view flag, std::span<const std::string> names, bool topOnly) {
    if (names.empty()) return;
    std::vector<std::string_view> known;
    for (const Variable& var : program.variables) {
      if (!var.declared() || (topOnly && var.block != program.topBlock().id)) continue;
      known.push_back(var.name);
      if (!var.label.empty()) known.push_back(var.label);
    }
    for (const std::string& name : names) {
      if (std::ranges::find(known, name) != known.end()) continue;
      outcome.messages.push_back(fmt::format("{}: {} has no variable `{}`{}{}", flag, path, name,
                                             topOnly ? " in block 0" : "",
                                             didYouMean(name, known)));
    }
  };
  note("--keep", facts.options.keep, true);
  note("--unpersist", facts.options.unpersist, false);
}

/// Drops the config's shapes for inputs that the model lacks.
void dropForeignShapes(const Model& model, const InputShapes& ofFlags, AnalysisOptions& options,
                       std::string_view path, FileOutcome& outcome) {
  if (options.shapes.size() == ofFlags.size()) return;
  Facts facts(model, options);
  std::vector<std::string_view> inputs;
  for (const VarId var : facts.get<Shapes>().inputs())
    inputs.push_back(model.program[var].displayName());
  std::erase_if(options.shapes, [&](const auto& shape) {
    const std::string& name = shape.first;
    if (ofFlags.contains(name) || contains(inputs, name)) return false;
    outcome.messages.push_back(
        fmt::format("shapes: {} has no input `{}`{}", path, name, didYouMean(name, inputs)));
    return true;
  });
}

struct FileExaminer {
  const ModelOptions& options;
  Console& console;
  const Examine& examine;

  void loadAndExamine(const WorkList::Item& item, FileReport& report, FileOutcome& outcome) const {
    const Model model = loadModel(report.path, console.in, options.weights, item.archive);
    AnalysisOptions flags = options.analysis;
    nameSoleInput(model, flags.shapes);
    AnalysisOptions chosen = analysisOptionsFor(flags, *report.policy.settings);
    if (options.shapesAreShared)
      dropForeignShapes(model, flags.shapes, chosen, report.path, outcome);
    Facts facts(model, std::move(chosen));
    noteMissingVariables(facts, report.path, outcome);
    report.format = model.program.format;
    report.kind = facts.get<Roles>().kind();
    examine(facts, report);
  }

  void makeReport(const WorkList::Item& item, FileOutcome& outcome) const {
    FileReport report{.path = item.path, .policy = item.policy};
    try {
      loadAndExamine(item, report, outcome);
    } catch (const LoadError& error) {
      if (item.mayBeForeign && error.cause == LoadError::Cause::WrongKind) return;
      report.diagnostics.push_back(diagnoseLoadFailure(error));
    }
    outcome.report = std::move(report);
  }

  FileOutcome operator()(const WorkList::Item& item) const {
    FileOutcome outcome;
    try {
      makeReport(item, outcome);
    } catch (const UsageError& error) {
      outcome.failure = error.what();
    } catch (const std::bad_alloc&) {
      outcome.failure = item.path + ": out of memory";
    } catch (const std::exception& error) {
      outcome.failure =
          fmt::format("{}: not checked, because of a bug in proglint: {}", item.path, error.what());
    }
    return outcome;
  }
};

std::vector<FileOutcome> examineLargestFirst(std::span<const WorkList::Item> items,
                                             const FileExaminer& examiner) {
  // A large file that started last would leave the other cores idle.
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t index) { return items[index].bytes; });
  Console& console = examiner.console;
  ProgressLine progress(console.wantsProgress ? &console.err : nullptr, items.size());
  std::vector<FileOutcome> outcomes(items.size());
  forEachInParallel(items.size(), console.options.jobs, [&](std::size_t turn) {
    outcomes[order[turn]] = examiner(items[order[turn]]);
    progress.advance();
  });
  return outcomes;
}

}  // namespace

AnalysisOptions analysisOptionsFor(AnalysisOptions flags, const Settings& settings) {
  if (flags.release == nullptr) flags.release = settings.release;
  flags.shapes.insert(settings.shapes.begin(), settings.shapes.end());
  if (!flags.batch) flags.batch = settings.batch;
  if (!flags.maxIterations) flags.maxIterations = settings.maxIterations;
  if (!flags.maxDim) flags.maxDim = settings.maxDim;
  if (!flags.budget) flags.budget = settings.budget;
  if (!flags.budgetFor) flags.budgetFor = settings.budgetFor;
  return flags;
}

void addUnchecked(Batch& batch, const std::string& path, std::string message,
                  const Workspace& workspace, const Console& console) {
  console.tell(message);
  batch.unchecked.push_back({path, workspace.nameInRepository(path), std::move(message)});
}

void conclude(Batch& batch, Judging judging, const Console& console) {
  judging.fromHook = console.options.skipForeign;
  for (const std::string& message : judge(batch, judging)) console.tell(message);
}

Batch gatherFiles(std::span<const std::string> paths, const ModelOptions& options, Console& console,
                  const Examine& examine) {
  const RunOptions& run = console.options;
  if (run.jobs < 0) throw UsageError("--jobs takes a number of threads, or 0 for one a core");
  Workspace workspace(run.configFile, run.isolated, options.settings);
  WorkList work = makeWorkList(paths, run.skipForeign, workspace);
  Batch batch{.folders = std::move(work.folders)};
  for (const PathFailure& failure : work.failures)
    addUnchecked(batch, failure.path, failure.message, workspace, console);
  auto outcomes = examineLargestFirst(work.items, {options, console, examine});
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    auto& [report, messages, failure] = outcomes[index];
    for (const std::string& message : messages) console.tell(message);
    if (!failure.empty()) addUnchecked(batch, work.items[index].path, failure, workspace, console);
    if (report) batch.files.push_back(std::move(*report));
  }
  return batch;
}

Batch examineFiles(std::span<const std::string> paths, const ModelOptions& options,
                   Console& console, const Examine& examine, const Judging& judging) {
  Batch batch = gatherFiles(paths, options, console, examine);
  conclude(batch, judging, console);
  return batch;
}

}  // namespace proglint
