#include "judge/suppressions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include <map>
#include "config/workspace.h"
#include "judge/selection.h"
#include "support/files.h"

namespace proglint {
namespace {

using ConfigFiles = std::vector<FileReport*>;

bool couldHaveMatched(const Suppression& suppression, const FileReport& file) {
  if (!file.format) return false;
  if (!suppression.namesRules) return file.policy.settings->off.empty();
  return std::ranges::all_of(suppression.rules, [&](const Rule* rule) {
    // Only `proglint memory` gives unknown-size.
    return ruleHasRun(*rule, file) && rule->name != "unknown-size";
  });
}

/// Whether every program at or below `start`, a path in the config's folder, was in the run.
bool runCovers(const std::string& start, const ConfigFiles& files, const Batch& batch) {
  const auto absolute = (files.front()->policy.config->folder / toPath(start)).lexically_normal();
  return std::ranges::any_of(batch.folders,
                             [&](const std::string& folder) {
                               return pathWithin(toPath(folder), absolute).has_value();
                             }) ||
         std::ranges::any_of(
             files, [&](const FileReport* file) { return file->policy.names.inConfig == start; });
}

bool runCoversAllOf(const Suppression& suppression, const ConfigFiles& files, const Batch& batch) {
  if (!batch.unchecked.empty()) return false;
  if (suppression.paths.empty()) return runCovers("", files, batch);
  return std::ranges::all_of(suppression.paths, [&](const PathPattern& pattern) {
    return runCovers(pattern.fixedStart(), files, batch);
  });
}

void addStaleFinding(const Suppression& suppression, bool matchesFiles, FileReport& file) {
  std::vector<Diagnostic> found{
      {.rule = "stale-suppression",
       .severity = Severity::Warning,
       .message = fmt::format("the suppression \"{}\" matches no {}", suppression.reason,
                              matchesFiles ? "finding" : "program"),
       .help = "remove it from the config, or correct its paths and names",
       .source = SourceLine{file.policy.config->file, suppression.line},
       .data = {{"reason", suppression.reason}}}};
  addFindings(file, std::move(found));
}

/// Returns a message, or nothing.
std::string reviewConfig(const ConfigFiles& files, const Batch& batch) {
  const Config& config = *files.front()->policy.config;
  std::set<std::size_t> used;
  for (const FileReport* file : files)
    used.insert(file->suppressedBy.begin(), file->suppressedBy.end());
  std::vector<std::int64_t> idleLines;
  for (std::size_t index = 0; index < config.suppressions.size(); ++index) {
    if (used.contains(index)) continue;
    const Suppression& suppression = config.suppressions[index];
    ConfigFiles covered;
    std::size_t judged = 0;
    for (FileReport* file : files) {
      if (!suppression.coversPath(file->policy.names.inConfig)) continue;
      covered.push_back(file);
      judged += couldHaveMatched(suppression, *file) ? 1 : 0;
    }
    if (judged == covered.size() && runCoversAllOf(suppression, files, batch)) {
      addStaleFinding(suppression, !covered.empty(), *(covered.empty() ? files : covered).front());
    } else if (judged > 0) {
      idleLines.push_back(suppression.line);
    }
  }
  if (idleLines.empty()) return "";
  return fmt::format("{}:{}: {} matched nothing in this run and may be stale", config.file,
                     fmt::join(idleLines, ","),
                     idleLines.size() == 1 ? "this suppression" : "these suppressions");
}

}  // namespace

void applySuppressions(FileReport& file, std::vector<Diagnostic>& findings) {
  if (!file.policy.config || findings.empty()) return;
  const auto& suppressions = file.policy.config->suppressions;
  for (std::size_t index = 0; index < suppressions.size(); ++index) {
    const Suppression& suppression = suppressions[index];
    if (!suppression.coversPath(file.policy.names.inConfig)) continue;
    const std::size_t removed = std::erase_if(
        findings, [&](const Diagnostic& found) { return suppression.coversFinding(found); });
    file.suppressedBy.insert(file.suppressedBy.end(), removed, index);
  }
}

void reviewSuppressions(Batch& batch, bool fromHook, std::vector<std::string>& messages) {
  std::map<std::string_view, ConfigFiles> byConfig;
  for (FileReport& file : batch.files) {
    if (file.policy.config && !file.policy.config->suppressions.empty()) {
      byConfig[file.policy.config->file].push_back(&file);
    }
  }
  for (const auto& [name, files] : byConfig) {
    std::string message = reviewConfig(files, batch);
    if (!message.empty() && !fromHook) messages.push_back(std::move(message));
  }
}

}  // namespace proglint
