#pragma once

#include <string>
#include <string_view>

#include "analysis/memory/usage.h"

namespace proglint {

struct UnknownExplained {
  /// For programs: `unbound`, `undeclared`, `varies`, `data`, `unsupported-op` or `conflict`.
  std::string_view cause;
  std::string reason;
  /// What would bind it, such as "--shape x=1,3,N,N"; empty if nothing would.
  std::string flag;
};

UnknownExplained explainUnknown(Facts& facts, const MemoryUsage& usage, const UnknownGroup& group);

}  // namespace proglint
