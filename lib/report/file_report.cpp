#include "report/file_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/files.h"
#include "support/text.h"

namespace proglint {
namespace {

/// 0 if the finding names none.
std::int64_t lineInFile(const Diagnostic& diagnostic) {
  for (const auto& [key, value] : diagnostic.data) {
    const auto* line = std::get_if<std::int64_t>(&value);
    if (key == "line" && line != nullptr && *line > 0) return *line;
  }
  return 0;
}

}  // namespace

std::string sourceNote(const Diagnostic& diagnostic) {
  const auto& source = diagnostic.source;
  return source ? fmt::format(" ({}:{})", source->file, source->line) : "";
}

std::string layerNote(const Diagnostic& diagnostic) {
  return diagnostic.layer.empty() || !diagnostic.place.block ? "" : ", in " + diagnostic.layer;
}

std::string placeAndMessage(const Place& place, std::string_view message) {
  return place.block ? fmt::format("{}: {}", formatPlace(place), message) : std::string(message);
}

std::string describeRelated(const RelatedPlace& related) {
  std::string rest = placeAndMessage(related.place, related.message);
  if (related.path.empty()) return rest;
  return fmt::format("{}{} {}", related.path, related.place.block ? "," : ":", rest);
}

std::string fileAndLine(std::string_view program, const Diagnostic& diagnostic) {
  if (diagnostic.path.empty()) return std::string(program);
  const std::int64_t line = lineInFile(diagnostic);
  return line > 0 ? fmt::format("{}:{}", diagnostic.path, line) : diagnostic.path;
}

RepositoryLine inRepository(const FileReport& file, const std::string& path, std::int64_t line) {
  const PathNames& names = file.policy.names;
  if (names.inArchive) return {names.inRepository};
  if (path.empty()) return {names.inRepository, line};
  const auto absolute = [](const std::string& typed) {
    std::error_code unknown;
    return std::filesystem::absolute(toPath(typed), unknown).lexically_normal();
  };
  const auto way = absolute(path).lexically_relative(absolute(file.path).parent_path());
  if (way.empty()) return {path, line};
  return {fromPath((toPath(names.inRepository).parent_path() / way).lexically_normal()), line};
}

RepositoryLine inRepository(const FileReport& file, const Diagnostic& diagnostic) {
  return inRepository(file, diagnostic.path, std::max<std::int64_t>(lineInFile(diagnostic), 1));
}

std::string describeInOneLine(const Diagnostic& diagnostic) {
  const std::string place = formatPlace(diagnostic.place) + layerNote(diagnostic);
  return place + (place.empty() ? "" : ": ") + diagnostic.message + sourceNote(diagnostic);
}

std::string describeInFull(const Diagnostic& diagnostic) {
  std::string text = printable(describeInOneLine(diagnostic));
  for (const RelatedPlace& related : diagnostic.related) {
    appendPrintable(text += '\n', describeRelated(related));
  }
  if (!diagnostic.detail.empty()) appendPrintable(text += '\n', diagnostic.detail);
  if (!diagnostic.help.empty()) appendPrintable(text += "\nhelp: ", diagnostic.help);
  return text;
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
