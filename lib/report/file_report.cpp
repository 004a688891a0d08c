#include "report/file_report.h"

#include <fmt/format.h>

#include "support/text.h"

namespace proglint {

std::string sourceNote(const Diagnostic& diagnostic) {
  const auto& source = diagnostic.source;
  return source ? fmt::format(" ({}:{})", source->file, source->line) : "";
}

std::string layerNote(const Diagnostic& diagnostic) {
  return diagnostic.layer.empty() ? "" : ", in " + diagnostic.layer;
}

std::string placeAndMessage(const Place& place, std::string_view message) {
  return place.block ? fmt::format("{}: {}", formatPlace(place), message) : std::string(message);
}

std::string describeInOneLine(const Diagnostic& diagnostic) {
  const std::string place = formatPlace(diagnostic.place) + layerNote(diagnostic);
  return place + (place.empty() ? "" : ": ") + diagnostic.message + sourceNote(diagnostic);
}

std::string describeInFull(const Diagnostic& diagnostic) {
  std::string text = printable(describeInOneLine(diagnostic));
  for (const RelatedPlace& related : diagnostic.related) {
    appendPrintable(text += '\n', placeAndMessage(related.place, related.message));
  }
  if (!diagnostic.detail.empty()) appendPrintable(text += '\n', diagnostic.detail);
  if (!diagnostic.help.empty()) appendPrintable(text += "\nhelp: ", diagnostic.help);
  return text;
}

std::int64_t lineInFile(const Diagnostic& diagnostic) {
  for (const auto& [key, value] : diagnostic.data) {
    const auto* line = std::get_if<std::int64_t>(&value);
    if (key == "line" && line != nullptr && *line > 0) return *line;
  }
  return 1;
}

std::vector<FileFinding> mostSevereFirst(std::span<const FileReport> files) {
  std::vector<FileFinding> findings;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (const FileReport& file : files) {
      for (const Diagnostic& found : file.diagnostics) {
        if (found.severity == severity) findings.push_back({&file, &found});
      }
    }
  }
  return findings;
}

}  // namespace proglint
