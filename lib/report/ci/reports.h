#pragma once

#include <iosfwd>

#include <string_view>
#include "report/file_report.h"

namespace proglint {

/// Stands for the rule where a path that was not checked is shown like a finding.
inline constexpr std::string_view kUncheckedPath = "not-checked";

/// SARIF 2.1.0, with what GitHub's code scanning needs.
void writeSarifReport(std::ostream& out, const Batch& batch);

/// GitHub Actions' workflow commands, which become annotations.
void writeGithubReport(std::ostream& out, const Batch& batch);

/// GitLab's code quality report.
void writeGitlabReport(std::ostream& out, const Batch& batch);

/// JUnit XML: a suite a file and a case a finding.
void writeJunitReport(std::ostream& out, const Batch& batch);

}  // namespace proglint
