#include "report/file_report.h"

namespace proglint {

Totals addUp(std::span<const FileReport> files, Severity failOn) {
  Totals totals{.files = files.size()};
  for (const FileReport& file : files) {
    for (const Diagnostic& diagnostic : file.diagnostics) {
      totals.errors += diagnostic.severity == Severity::Error ? 1 : 0;
      totals.warnings += diagnostic.severity == Severity::Warning ? 1 : 0;
      totals.notes += diagnostic.severity == Severity::Note ? 1 : 0;
      totals.failed = totals.failed || diagnostic.severity >= failOn;
    }
  }
  return totals;
}

}  // namespace proglint
