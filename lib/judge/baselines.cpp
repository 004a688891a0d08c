#include "judge/baselines.h"

#include <fmt/format.h>

#include <unordered_set>

#include "judge/selection.h"
#include "load/file_kind.h"
#include "rules/registry.h"
#include "support/atomic_write.h"
#include "support/files.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {

Baselines::Content::Content(const std::string& file) {
  for (BaselineEntry& entry : readBaseline(file)) {
    if (accepted.emplace(entry.fingerprint, entry.severity).second) {
      byPath[entry.path].push_back(std::move(entry));
    }
  }
}

void Baselines::Content::countFixed(const FileReport& file) {
  const auto entries = byPath.find(file.policy.names.stable);
  if (entries == byPath.end() || !file.format) return;
  std::unordered_set<std::string_view> present;
  for (const Diagnostic& found : file.diagnostics) present.insert(found.fingerprint);
  for (const BaselineEntry& entry : entries->second) {
    if (present.contains(entry.fingerprint)) continue;
    const Rule* rule = findRule(entry.rule);
    if (rule != nullptr && ruleHasRun(*rule, file)) ++fixed;
  }
}

Baselines::Content* Baselines::baselineOf(const FileReport& file) {
  const std::string& name = file.policy.settings->baselineFile;
  return name.empty() ? nullptr : &byFile_.try_emplace(name, name).first->second;
}

bool Baselines::accepts(const FileReport& file, const Diagnostic& found) {
  const Content* baseline = baselineOf(file);
  if (baseline == nullptr) return false;
  const auto known = baseline->accepted.find(found.fingerprint);
  // A finding that has grown more severe is news.
  return known != baseline->accepted.end() && found.severity <= known->second;
}

void Baselines::apply(FileReport& file) {
  Content* baseline = baselineOf(file);
  if (baseline == nullptr) return;
  baseline->countFixed(file);
  file.baselined = std::erase_if(file.diagnostics,
                                 [&](const Diagnostic& found) { return accepts(file, found); });
}

void Baselines::review(std::vector<std::string>& messages) const {
  for (const auto& [name, baseline] : byFile_) {
    if (baseline.fixed == 0) continue;
    messages.push_back(fmt::format("{} holds {} that no longer {}; --write-baseline updates it",
                                   name, counted(baseline.fixed, "finding"),
                                   baseline.fixed == 1 ? "occurs" : "occur"));
  }
}

std::string writeBaseline(const std::string& file, Batch& batch) {
  if (!batch.unchecked.empty())
    throw UsageError(file + " is not written, because some paths could not be checked");
  if (std::error_code absent; std::filesystem::is_regular_file(toPath(file), absent)) {
    const std::string head = readFile(toPath(file), kIdentifyingBytes);
    if (!head.empty() && !looksLikeBaseline(head)) {
      throw UsageError(file + " exists and is not a baseline, so it is not replaced");
    }
  }
  std::vector<BaselineEntry> entries;
  for (FileReport& report : batch.files) {
    // A stale suppression is a fault of the config, and stays to be seen.
    report.baselined = std::erase_if(report.diagnostics, [&](const Diagnostic& found) {
      if (found.rule == "stale-suppression") return false;
      entries.push_back({report.policy.names.stable, std::string(found.rule), found.fingerprint,
                         found.severity, found.message});
      return true;
    });
  }
  const std::size_t count = entries.size();
  writeFileAtomically(toPath(file), formatBaseline(std::move(entries)));
  return fmt::format("wrote {} to {}", counted(count, "finding"), file);
}

}  // namespace proglint
