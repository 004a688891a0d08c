#pragma once

#include <string>

#include "rules/job_context.h"

namespace proglint {

/// Reports a mismatch at the op that differs, or else at the one that waits in vain, with both
/// sides. It is a warning unless it is certain.
Diagnostic& reportMismatch(JobContext& context, const job::Mismatch& mismatch, std::string message);

/// "has float32[3] on rank 1, and float32[2] on rank 0", for two calls that both exist.
std::string describeDifference(const job::Mismatch& mismatch);

/// Makes a finding that rests on inferred groups a warning, and says so.
void markAsGuess(Diagnostic& finding, const job::Group& group);

}  // namespace proglint
