#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "report/file_report.h"
#include "report/style.h"

namespace proglint {

/// One finding in full, without the blank line after it.
void appendTextDiagnostic(std::string& out, std::string_view path, const Diagnostic& diagnostic,
                          const Style& style);

/// Each file's own text, then all findings, with many of one kind folded into one.
void writeTextReport(std::ostream& out, std::span<const FileReport> files, const Style& style);

/// What `check` ends with: the checks that were skipped, and the totals.
void writeTextSummary(std::ostream& out, std::span<const FileReport> files, const Totals& totals,
                      const Style& style);

/// The errors and warnings alone, one a line; notes too where they fail the run.
void writeConciseReport(std::ostream& out, std::span<const FileReport> files, const Style& style);

}  // namespace proglint
