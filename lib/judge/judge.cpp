#include "judge/judge.h"

#include "judge/baselines.h"
#include "judge/selection.h"
#include "judge/skipped_checks.h"
#include "judge/suppressions.h"

namespace proglint {
namespace {

void judgeFile(FileReport& file, const Judging& judging, Baselines& baselines) {
  const bool unreadable = !file.kind && hasFileError(file);
  selectFindings(file);
  addFindings(file, unmetRequirements(file, judging.rules));
  // What the user hides is known only now.
  const auto fails = [&](const Diagnostic& found) {
    return file.isFailedBy(found.severity) && judging.newBaseline.empty() &&
           !baselines.accepts(file, found);
  };
  addFindings(file, checksBehindHiddenErrors(file, fails));
  if (unreadable) addFindings(file, requirementsOfUnreadableFile(file, judging.rules, fails));
}

Totals addUp(const std::vector<FileReport>& files) {
  Totals totals{.files = files.size()};
  for (const FileReport& file : files) {
    totals.suppressed += file.suppressedBy.size();
    totals.baselined += file.baselined;
    for (const Diagnostic& found : file.diagnostics) {
      totals.errors += found.severity == Severity::Error ? 1 : 0;
      totals.warnings += found.severity == Severity::Warning ? 1 : 0;
      totals.notes += found.severity == Severity::Note ? 1 : 0;
      totals.failed = totals.failed || file.isFailedBy(found.severity);
    }
  }
  return totals;
}

}  // namespace

std::vector<std::string> judge(Batch& batch, const Judging& judging) {
  std::vector<std::string> messages;
  Baselines baselines;
  for (FileReport& file : batch.files) judgeFile(file, judging, baselines);
  if (judging.reviews) reviewSuppressions(batch, judging.fromHook, messages);
  if (judging.newBaseline.empty()) {
    for (FileReport& file : batch.files) baselines.apply(file);
    if (judging.reviews) baselines.review(messages);
  } else {
    messages.push_back(writeBaseline(judging.newBaseline, batch));
  }
  batch.totals = addUp(batch.files);
  return messages;
}

}  // namespace proglint
