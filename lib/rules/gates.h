#pragma once

#include <span>
#include <string_view>
#include <unordered_set>

#include "analysis/flow/liveness.h"
#include "rules/context.h"

namespace proglint {

// Which errors invalidate which facts.

/// For a rule that follows values through blocks and loops. Skips it if it is unknown which op runs
/// which block, and doubts it if a name or a gradient op is wrong.
[[nodiscard]] bool skipIfFlowIsUnknown(RuleContext& context);

/// The same for a rule about reads that nothing wrote. A wrong name gives it doubt only where an op
/// writes to it in vain; it must pass over misdeclaredVariables itself.
[[nodiscard]] bool skipIfWritesAreUnknown(RuleContext& context);
std::unordered_set<std::string_view> misdeclaredVariables(const RuleContext& context);

/// For a rule about what nothing names.
[[nodiscard]] bool skipIfStructureIsBroken(RuleContext& context);

/// The liveness of an export, or null after listing the running rule as skipped. An op that an
/// error has cut off from the outputs is no finding of its own.
const Liveness* livenessOrSkip(RuleContext& context);

// The last two as `fix` asks them, of all the findings in a program.

bool structureIsBroken(std::span<const Diagnostic> findings);
/// The rule of an error that can make what is needed seem unused; or empty.
std::string_view ruleThatMisleadsLiveness(std::span<const Diagnostic> findings);

}  // namespace proglint
