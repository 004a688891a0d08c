#pragma once

#include <iosfwd>
#include <span>

#include "report/file_report.h"

namespace proglint {

/// SARIF 2.1.0, with what GitHub's code scanning needs. `complete` is false if a path was not read.
void writeSarifReport(std::ostream& out, std::span<const FileReport> files, bool complete);

/// GitHub Actions' workflow commands, which become annotations.
void writeGithubReport(std::ostream& out, std::span<const FileReport> files);

/// GitLab's code quality report.
void writeGitlabReport(std::ostream& out, std::span<const FileReport> files);

/// JUnit XML: a suite a file and a case a finding.
void writeJunitReport(std::ostream& out, std::span<const FileReport> files);

}  // namespace proglint
