#include "cli/check_reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "load/file_kind.h"
#include "load/find/search.h"
#include "report/ci/reports.h"
#include "report/json_report.h"
#include "report/text_report.h"
#include "support/atomic_write.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

constexpr auto kCheckFormats = std::to_array<std::string_view>(
    {"text", "concise", "json", "sarif", "github", "gitlab", "junit"});

void writeCheckReport(std::ostream& out, std::string_view format, const Batch& batch,
                      const Style& style) {
  if (format == "concise") return writeConciseReport(out, batch.files, style);
  if (format == "json") return writeJsonReport(out, batch);
  if (format == "sarif") return writeSarifReport(out, batch);
  if (format == "github") return writeGithubReport(out, batch);
  if (format == "gitlab") return writeGitlabReport(out, batch);
  if (format == "junit") return writeJunitReport(out, batch);
  if (batch.files.empty() && !batch.unchecked.empty()) return;
  if (!batch.jobText.empty()) out << batch.jobText << '\n';
  writeTextReport(out, batch.files, style);
  writeTextSummary(out, batch.files, batch.totals, style);
}

/// The listing is made once, for the terminal. Every escape code in it is ours.
std::string withoutColorCodes(std::string text) {
  bool inCode = false;
  std::size_t kept = 0;
  for (const char c : text) {
    if (c != '\x1b' && !inCode) text[kept++] = c;
    inCode = c == '\x1b' || (inCode && c != 'm');
  }
  text.resize(kept);
  return text;
}

/// `--report json=model.json` is an easy slip.
void refuseToReplaceModel(const std::string& name) {
  const std::filesystem::path file = toPath(name);
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) return;
  if (isNamedAsProgram(file) || isWeightsFile(file) ||
      isProgram(identifyFile(readFile(file, kIdentifyingBytes)))) {
    throw UsageError(fmt::format("--report: {} is part of a model, so it is not replaced", name));
  }
}

}  // namespace

void CheckReports::addTo(std::vector<Option>& options) {
  output_.addTo(options, {kCheckFormats.begin(), kCheckFormats.end()});
  options.push_back({"--report", "FORMAT=FILE", "Also write a report to this file", &requests_});
}

void CheckReports::prepare() {
  for (const std::string& request : requests_) {
    const std::size_t equals = std::min(request.find('='), request.size());
    Destination destination{request.substr(0, equals),
                            request.substr(std::min(equals + 1, request.size()))};
    if (!contains(kCheckFormats, destination.format) || isOneOf(destination.file, {"", "-"})) {
      throw UsageError(fmt::format("--report takes FORMAT=FILE, not `{}`; the formats are {}",
                                   request, fmt::join(kCheckFormats, ", ")));
    }
    if (std::ranges::count(destinations_, destination.file, &Destination::file) > 0) {
      throw UsageError(fmt::format("--report names {} twice", destination.file));
    }
    refuseToReplaceModel(destination.file);
    destinations_.push_back(std::move(destination));
  }
}

bool CheckReports::wants(std::string_view format) const {
  return output_.format == format ||
         std::ranges::count(destinations_, format, &Destination::format) > 0;
}

int CheckReports::write(const Batch& batch, Console& console) const {
  bool allWritten = true;
  for (const auto& [format, file] : destinations_) {
    std::ostringstream report;
    writeCheckReport(report, format, batch, Style());
    try {
      writeFileAtomically(toPath(file), withoutColorCodes(std::move(report).str()));
    } catch (const UsageError& error) {
      console.tell(error.what());
      allWritten = false;
    }
  }
  writeCheckReport(console.out, output_.format, batch, style(console));
  return allWritten ? batch.exitCode() : 2;
}

}  // namespace proglint
