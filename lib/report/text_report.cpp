#include "report/text_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <utility>

#include "support/text.h"

namespace proglint {
namespace {

/// More findings of one rule and severity in one file are folded into the first.
constexpr std::size_t kMostUnfolded = 3;
constexpr std::size_t kFoldedLinesShown = 5;

std::string ruleLabel(const Diagnostic& diagnostic) {
  return fmt::format("{}[{}]", severityName(diagnostic.severity), diagnostic.rule);
}

/// Breaks only between the path, the place, the layer and the source line, so that each can be
/// copied whole.
void appendLocation(std::string& out, std::string_view path, const Diagnostic& diagnostic) {
  constexpr std::string_view kIndent = "     ";
  const std::string place = formatPlace(diagnostic.place);
  std::string line =
      "  --> " + printable(fileAndLine(path, diagnostic)) + (place.empty() ? "" : ",");
  const std::string layer = printable(layerNote(diagnostic));
  for (const std::string& part :
       {place.empty() ? place : " " + place + layer.substr(0, 1),
        layer.empty() ? layer : layer.substr(1), printable(sourceNote(diagnostic))}) {
    if (!part.empty() && line.size() + part.size() > kTerminalWidth) {
      out += '\n' + std::exchange(line, std::string(kIndent));
    }
    line += part;
  }
  out += '\n' + line + '\n';
}

void appendFolded(std::string& out, std::span<const Diagnostic* const> others) {
  out += fmt::format("  {} more of this kind:\n", others.size());
  for (const Diagnostic* other : others.first(std::min(others.size(), kFoldedLinesShown))) {
    const std::string file = other->path.empty() ? "" : fileAndLine("", *other) + ": ";
    appendWrapped(out += "    ", file + describeInOneLine(*other), 6);
  }
  if (others.size() > kFoldedLinesShown) out += "    ... `--format json` lists them all\n";
}

void appendFindings(std::string& out, const FileReport& file, const Style& style) {
  std::map<std::pair<std::string_view, Severity>, std::vector<const Diagnostic*>> kinds;
  for (const Diagnostic& found : file.diagnostics)
    kinds[{found.rule, found.severity}].push_back(&found);
  // The worst comes last, where the reader's eye is when the output stops.
  for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error}) {
    for (const Diagnostic& found : file.diagnostics) {
      if (found.severity != severity) continue;
      const std::span<const Diagnostic* const> alike = kinds[{found.rule, severity}];
      const bool folded = alike.size() > kMostUnfolded;
      if (folded && alike.front() != &found) continue;
      appendTextDiagnostic(out, file.path, found, style);
      if (folded) appendFolded(out, alike.subspan(1));
      out += '\n';
    }
  }
}

void appendSkipped(std::string& out, std::span<const FileReport> files) {
  if (files.size() == 1) {
    std::map<std::string_view, std::vector<std::string_view>> byReason;
    for (const SkippedRule& skipped : files.front().skipped)
      byReason[skipped.reason].push_back(skipped.rule);
    for (const auto& [reason, rules] : byReason) {
      appendWrapped(out, fmt::format("skipped {}: {}", fmt::join(rules, ", "), reason), 2);
    }
    return;
  }
  std::map<std::string_view, std::size_t> counts;
  for (const FileReport& file : files) {
    for (const SkippedRule& skipped : file.skipped) ++counts[skipped.rule];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [rule, count] : counts)
    parts.push_back(fmt::format("{} in {}", rule, counted(count, "file")));
  if (!parts.empty()) appendWrapped(out, fmt::format("skipped {}", fmt::join(parts, ", ")), 2);
}

}  // namespace

void appendTextDiagnostic(std::string& out, std::string_view path, const Diagnostic& diagnostic,
                          const Style& style) {
  const std::string label = ruleLabel(diagnostic);
  std::string headline = label + ": ";
  appendWrapped(headline, diagnostic.message, 2);
  out += style.paint(style.of(diagnostic.severity), label);
  out += style.paint(style.bold, headline.substr(label.size(), headline.size() - label.size() - 1));
  appendLocation(out, path, diagnostic);
  for (const RelatedPlace& related : diagnostic.related) {
    appendWrapped(out += "  ... ", describeRelated(related), 6);
  }
  if (!diagnostic.detail.empty()) appendWrapped(out += "  ", diagnostic.detail, 2);
  if (!diagnostic.help.empty()) appendWrapped(out += "  help: ", diagnostic.help, 8);
}

void writeTextReport(std::ostream& out, std::span<const FileReport> files, const Style& style) {
  for (const FileReport& file : files) {
    if (!file.text.empty()) out << file.text << '\n';
  }
  for (const FileReport& file : files) {
    std::string findings;
    appendFindings(findings, file, style);
    out << findings;
  }
}

void writeTextSummary(std::ostream& out, std::span<const FileReport> files, const Totals& totals,
                      const Style& style) {
  std::string skipped;
  appendSkipped(skipped, files);
  std::string line =
      fmt::format("{} checked: {}, {}", counted(totals.files, "file"),
                  counted(totals.errors, "error"), counted(totals.warnings, "warning"));
  if (totals.notes > 0) line += ", " + counted(totals.notes, "note");
  std::size_t freed = 0;
  for (const FileReport& file : files) freed += file.variablesFreed.value_or(0);
  line += fmt::format("; {} freed", counted(freed, "variable"));
  if (totals.suppressed > 0) skipped += counted(totals.suppressed, "finding") + " suppressed\n";
  if (totals.baselined > 0) skipped += counted(totals.baselined, "finding") + " in the baseline\n";
  if (!skipped.empty()) out << style.paint(style.dim, skipped);
  out << style.paint(totals.failed ? style.red : style.bold, line) << '\n';
}

void writeConciseReport(std::ostream& out, std::span<const FileReport> files, const Style& style) {
  for (const FileReport& file : files) {
    std::string lines;
    for (const Diagnostic& found : file.diagnostics) {
      if (found.severity == Severity::Note && !file.isFailedBy(Severity::Note)) continue;
      const std::string place = formatPlace(found.place) + printable(layerNote(found));
      lines += fmt::format("{}: {}{}{}: {}\n", printable(fileAndLine(file.path, found)), place,
                           place.empty() ? "" : ": ",
                           style.paint(style.of(found.severity), ruleLabel(found)),
                           printable(found.message + sourceNote(found)));
    }
    out << lines;
  }
}

}  // namespace proglint
