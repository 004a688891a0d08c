#include "driver/job_pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "driver/rank_store.h"
#include "load/find/ranks.h"
#include "report/job/report.h"
#include "rules/context.h"
#include "rules/job_context.h"
#include "rules/registry.h"
#include "support/contains.h"

namespace proglint {
namespace {

bool isOfGroup(std::string_view rule, Group group) { return findRule(rule)->group == group; }

void skipJobRules(FileReport& file, const std::string& reason, std::string_view cause = {}) {
  for (const Rule* rule : rulesNamed(groupName(Group::Job))) {
    if (rule->name == cause || std::ranges::count(file.skipped, rule->name, &SkippedRule::rule) > 0)
      continue;
    file.skipped.push_back({rule->name, reason});
    if (!cause.empty()) file.skipped.back().causes = {cause};
  }
}

/// Without one of its programs, a job would be judged by a guess.
bool skipIfIncomplete(Batch& batch) {
  bool incomplete = !batch.unchecked.empty() || batch.files.empty();
  if (incomplete && !batch.files.empty())
    skipJobRules(batch.files.front(), batch.unchecked.front().path + " could not be checked");
  for (FileReport& file : batch.files) {
    const auto damage = std::ranges::find_if(file.diagnostics, [](const Diagnostic& found) {
      return isOfGroup(found.rule, Group::File) && found.severity == Severity::Error;
    });
    if (damage == file.diagnostics.end() && file.kind) continue;
    incomplete = true;
    skipJobRules(file, "the file of a rank could not be read as a valid program",
                 damage == file.diagnostics.end() ? "" : damage->rule);
  }
  return incomplete;
}

/// Startup programs with no others are a job of their own.
Job arrangeJob(const Batch& batch, const RankStore& read) {
  std::vector<std::string> mains;
  std::vector<std::string> startups;
  for (const FileReport& file : batch.files)
    (read.at(file.path).isStartup ? startups : mains).push_back(file.path);
  if (mains.empty()) mains.swap(startups);
  Job found = findRanks(mains, startups);
  if (const auto& config = batch.files.front().policy.config) found.groups = config->groups;
  return found;
}

std::span<const std::string> parametersOf(const Diagnostic& found) {
  for (const auto& [key, value] : found.data) {
    const auto* names = std::get_if<std::vector<std::string>>(&value);
    if (key == "parameters" && names != nullptr) return *names;
  }
  return {};
}

void addJobFindings(const job::JobFacts& facts, std::span<FileReport* const> files) {
  for (JobFinding& found : JobContext(facts).run()) {
    FileReport& file = *files[found.rank];
    const Rule& rule = *findRule(found.diagnostic.rule);
    if (!file.policy.settings->isOn(rule)) found.explains.clear();
    for (const std::int64_t rank : found.explains) {
      std::erase_if(files[rank]->diagnostics, [&](const Diagnostic& own) {
        const auto names = parametersOf(own);
        return own.rule == "unsynchronized-gradient" && !names.empty() &&
               contains(parametersOf(found.diagnostic), names.front());
      });
    }
    if (facts.absence) skipJobRules(file, "a rank is missing", rule.name);
    file.diagnostics.push_back(std::move(found.diagnostic));
    sortByPlace(file.diagnostics);
  }
}

/// Replicas have the same faults. Each is kept once, where the same settings judge it.
void foldRepeatedFindings(std::vector<FileReport>& files) {
  using Key = std::tuple<const Settings*, std::string_view, Severity, Place, std::string>;
  struct Kept {
    FileReport* file;
    std::size_t position;
    job::RankList ranks;
  };
  const auto namesPaths = [](const Suppression& one) { return !one.paths.empty(); };
  std::map<Key, Kept> seen;
  for (FileReport& file : files) {
    const auto& config = file.policy.config;
    if (!file.rank || (config && std::ranges::any_of(config->suppressions, namesPaths))) continue;
    for (Diagnostic& found : std::exchange(file.diagnostics, {})) {
      Kept& kept = seen.try_emplace({file.policy.settings.get(), found.rule, found.severity,
                                     found.place, found.message},
                                    Kept{&file, file.diagnostics.size()})
                       .first->second;
      if (kept.file == &file) file.diagnostics.push_back(std::move(found));
      if (kept.file != &file && (kept.ranks.empty() || kept.ranks.back() != *file.rank))
        kept.ranks.push_back(*file.rank);
    }
  }
  for (auto& [key, kept] : seen) {
    if (kept.ranks.empty()) continue;
    Diagnostic& found = kept.file->diagnostics[kept.position];
    found.detail += fmt::format("{}The same is found on {}.", found.detail.empty() ? "" : " ",
                                describeRanks(kept.ranks));
    std::ranges::sort(kept.ranks);
    found.data.emplace_back("also_on_ranks", std::move(kept.ranks));
  }
}

void playJob(Batch& batch, const RankStore& read, const JobReporting& reporting) {
  const Job given = arrangeJob(batch, read);
  std::map<std::string_view, FileReport*> byPath;
  for (FileReport& file : batch.files) byPath[file.path] = &file;
  std::vector<FileReport*> files;
  std::vector<const job::Rank*> mains;
  std::vector<const job::Rank*> startups;
  for (const Job::Rank& rank : given.ranks) {
    files.push_back(byPath[rank.path]);
    files.back()->rank = rank.number;
    mains.push_back(&read.at(rank.path));
    startups.push_back(rank.startupPath.empty() ? nullptr : &read.at(rank.startupPath));
    if (!rank.startupPath.empty()) byPath[rank.startupPath]->rank = rank.number;
  }
  const job::JobFacts facts(given, std::move(mains), startups);
  addJobFindings(facts, files);
  std::ranges::stable_sort(batch.files, {}, &FileReport::rank);
  foldRepeatedFindings(batch.files);
  if (!reporting.text && !reporting.json) return;
  const auto schedules = job::schedulesOf(facts, reporting.topology);
  if (reporting.text)
    batch.jobText = job::jobText(facts, schedules, reporting.listing, reporting.style);
  if (reporting.json) batch.jobJson = job::jobJson(facts, schedules);
}

}  // namespace

Batch examineJob(std::span<const std::string> paths, const ModelOptions& options, Console& console,
                 const Examine& examine, const Judging& judging, const JobReporting& reporting) {
  RankStore read(reporting.text || reporting.json);
  Batch batch = gatherFiles(paths, options, console, [&](Facts& facts, FileReport& report) {
    examine(facts, report);
    std::erase_if(report.idle, [](const auto& idle) { return isOfGroup(idle.rule, Group::Job); });
    // A model that is served by several ranks needs its collectives.
    std::erase_if(report.diagnostics,
                  [](const auto& found) { return found.rule == "distributed-op-in-inference"; });
    read.add(facts, report);
  });
  if (!skipIfIncomplete(batch)) playJob(batch, read, reporting);
  conclude(batch, judging, console);
  return batch;
}

}  // namespace proglint
