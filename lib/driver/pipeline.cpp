#include "driver/pipeline.h"

#include <ostream>

#include "driver/fingerprints.h"
#include "driver/inputs.h"
#include "rules/load_failure.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

FileReport examineFile(const std::string& path, const AnalysisOptions& options, Console& console,
                       const Examine& examine) {
  FileReport report{.path = path};
  try {
    const Program program = loadInput(path, console);
    Facts facts(program, options, path == kStandardInputPath ? "" : path);
    report.format = program.format;
    report.kind = facts.get<Roles>().kind();
    examine(facts, report);
  } catch (const LoadError& error) {
    report.diagnostics.push_back(diagnoseLoadFailure(error));
  }
  assignFingerprints(report);
  return report;
}

}  // namespace

Batch examineFiles(std::span<const std::string> paths, const AnalysisOptions& options,
                   Console& console, const Examine& examine) {
  Batch batch;
  for (const std::string& path : paths) {
    try {
      batch.files.push_back(examineFile(path, options, console, examine));
    } catch (const UsageError& error) {
      console.err << "proglint: " << printable(error.what()) << '\n';
      batch.usageFailed = true;
    }
  }
  return batch;
}

}  // namespace proglint
