#pragma once

#include <string>
#include <vector>

#include "analysis/memory/estimate.h"
#include "rules/diagnostic.h"

namespace proglint {

struct UnknownExplained {
  /// For programs: `unbound`, `undeclared`, `varies`, `data`, `unsupported-op` or `conflict`.
  std::string_view cause;
  std::string reason;
  /// What would bind it, such as "--shape x=1,3,N,N"; empty if nothing would.
  std::string flag;
};

UnknownExplained explainUnknown(const Program& program, const MemoryUsage& usage,
                                const UnknownGroup& group);

/// A batch that changes nothing, inputs that an op cannot take, and a budget that is not met.
std::vector<Diagnostic> memoryFindings(const Program& program, const MemoryEstimate& estimate);

/// A warning for the formats that have no place for what is unknown.
Diagnostic omissionFinding(const MemoryUsage& usage);

/// "the largest batch that fits is 12", or why there is none. Empty if that is not known.
std::string largestBatchAdvice(const BudgetVerdict& budget);

}  // namespace proglint
