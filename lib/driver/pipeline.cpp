#include "driver/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <numeric>

#include "driver/fingerprints.h"
#include "driver/threads.h"
#include "driver/work_list.h"
#include "load/model.h"
#include "rules/load_failure.h"
#include "support/suggest.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

struct FileOutcome {
  std::optional<FileReport> report;
  /// For standard error. They wait, so that their order does not depend on the threads.
  std::vector<std::string> messages;
  bool usageFailed = false;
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

struct FileExaminer {
  const ModelOptions& options;
  Console& console;
  const Examine& examine;
  const Judging& judging;

  void loadAndExamine(FileReport& report, FileOutcome& outcome) const {
    const Model model = loadModel(report.path, console.in, options.weights);
    AnalysisOptions chosen = options.analysis;
    if (chosen.release == nullptr) chosen.release = report.settings->release;
    Facts facts(model, std::move(chosen));
    noteMissingVariables(facts, report.path, outcome);
    report.format = model.program.format;
    report.kind = facts.get<Roles>().kind();
    examine(facts, report);
  }

  void makeReport(const WorkList::Item& item, FileOutcome& outcome) const {
    FileReport report{.path = item.path,
                      .names = item.entry.names,
                      .config = item.entry.config,
                      .settings = item.entry.settings};
    try {
      loadAndExamine(report, outcome);
    } catch (const LoadError& error) {
      if (item.mayBeForeign && error.cause == LoadError::Cause::WrongKind) return;
      report.diagnostics.push_back(diagnoseLoadFailure(error));
    }
    if (judging.finish) judging.finish(report);
    assignFingerprints(report);
    outcome.report = std::move(report);
  }

  FileOutcome operator()(const WorkList::Item& item) const {
    FileOutcome outcome;
    try {
      makeReport(item, outcome);
      return outcome;
    } catch (const UsageError& error) {
      outcome.messages.emplace_back(error.what());
    } catch (const std::bad_alloc&) {
      outcome.messages.push_back(item.path + ": out of memory");
    } catch (const std::exception& error) {
      outcome.messages.push_back(fmt::format("{}: not checked, because of a bug in proglint: {}",
                                             item.path, error.what()));
    }
    outcome.usageFailed = true;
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

Batch examineFiles(std::span<const std::string> paths, const ModelOptions& options,
                   Console& console, const Examine& examine, const Judging& judging) {
  const RunOptions& run = console.options;
  if (run.jobs < 0) throw UsageError("--jobs takes a number of threads, or 0 for one a core");
  Workspace workspace(run.configFile, run.isolated, judging.flags);
  WorkList work = makeWorkList(paths, run.skipForeign, workspace);
  Batch batch{.usageFailed = !work.failures.empty(), .folders = std::move(work.folders)};
  for (const PathFailure& failure : work.failures) console.tell(failure.message);
  for (FileOutcome& outcome :
       examineLargestFirst(work.items, {options, console, examine, judging})) {
    for (const std::string& message : outcome.messages) console.tell(message);
    batch.usageFailed = batch.usageFailed || outcome.usageFailed;
    if (outcome.report) batch.files.push_back(std::move(*outcome.report));
  }
  return batch;
}

}  // namespace proglint
