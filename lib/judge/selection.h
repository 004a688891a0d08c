#pragma once

#include <vector>

#include "judge/batch.h"

namespace proglint {

/// Drops what the rules that are off gave and what is suppressed, and gives the remaining findings
/// their severities and fingerprints. An error that `select` leaves out stays if it holds back a
/// rule that could fail the run.
void selectFindings(FileReport& file);

/// Adds findings to a file that has been through selectFindings, on the same terms.
void addFindings(FileReport& file, std::vector<Diagnostic> findings);

/// Whether the rule is on, and at a severity that fails the run.
bool couldFail(const Rule& rule, const FileReport& file);

/// Whether the rule was on and had something to go by, so that its silence means something.
bool ruleHasRun(const Rule& rule, const FileReport& file);

}  // namespace proglint
