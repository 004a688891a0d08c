#include "driver/baselines.h"

#include <fmt/format.h>

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "config/baseline.h"
#include "config/policy.h"
#include "load/file_kind.h"
#include "rules/registry.h"
#include "support/atomic_write.h"
#include "support/files.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

class BaselineFilter {
 public:
  explicit BaselineFilter(const std::string& file) {
    for (BaselineEntry& entry : readBaseline(file)) {
      if (accepted_.emplace(entry.fingerprint, entry.severity).second) {
        byPath_[entry.path].push_back(std::move(entry));
      }
    }
  }

  void apply(FileReport& file) {
    countFixed(file);
    // A finding that has grown more severe is news.
    file.baselined = std::erase_if(file.diagnostics, [&](const Diagnostic& found) {
      const auto known = accepted_.find(found.fingerprint);
      return known != accepted_.end() && found.severity <= known->second;
    });
  }

  [[nodiscard]] std::size_t fixed() const { return fixed_; }

 private:
  void countFixed(const FileReport& file) {
    const auto entries = byPath_.find(file.names.stable);
    if (entries == byPath_.end() || !file.format) return;
    std::unordered_set<std::string_view> present;
    for (const Diagnostic& found : file.diagnostics) present.insert(found.fingerprint);
    for (const BaselineEntry& entry : entries->second) {
      if (present.contains(entry.fingerprint)) continue;
      const Rule* rule = findRule(entry.rule);
      if (rule != nullptr && ruleHasRun(*rule, *file.settings, file.skipped)) ++fixed_;
    }
  }

  std::unordered_map<std::string, Severity> accepted_;
  std::unordered_map<std::string, std::vector<BaselineEntry>> byPath_;
  std::size_t fixed_ = 0;
};

}  // namespace

void applyBaselines(Batch& batch, const Console& console) {
  std::map<std::string, BaselineFilter> filters;
  for (FileReport& file : batch.files) {
    const std::string& name = file.settings->baselineFile;
    if (!name.empty()) filters.try_emplace(name, name).first->second.apply(file);
  }
  for (const auto& [name, filter] : filters) {
    if (filter.fixed() == 0) continue;
    console.tell(fmt::format("{} holds {} that no longer {}; --write-baseline renews it", name,
                             counted(filter.fixed(), "finding"),
                             filter.fixed() == 1 ? "occurs" : "occur"));
  }
}

void writeBaseline(const std::string& file, Batch& batch, const Console& console) {
  if (batch.usageFailed) throw UsageError(file + " is not written, since not all was checked");
  if (std::error_code absent; std::filesystem::is_regular_file(toPath(file), absent)) {
    const std::string head = readFile(toPath(file), kIdentifyingBytes);
    if (!head.empty() && !looksLikeBaseline(head)) {
      throw UsageError(file + " exists and is no baseline, so it is not replaced");
    }
  }
  std::vector<BaselineEntry> entries;
  for (FileReport& report : batch.files) {
    // A stale suppression is a fault of the config, and stays to be seen.
    report.baselined = std::erase_if(report.diagnostics, [&](const Diagnostic& found) {
      if (found.rule == "stale-suppression") return false;
      entries.push_back({report.names.stable, std::string(found.rule), found.fingerprint,
                         found.severity, found.message});
      return true;
    });
  }
  const std::size_t count = entries.size();
  writeFileAtomically(toPath(file), formatBaseline(std::move(entries)));
  console.tell(fmt::format("wrote {} to {}", counted(count, "finding"), file));
}

}  // namespace proglint
