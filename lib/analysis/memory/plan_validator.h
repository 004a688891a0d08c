#pragma once

#include <optional>
#include <string>

#include "analysis/memory/planner.h"

namespace proglint {

/// What is wrong with a plan, if anything. It replays the steps against a map of the arena, and
/// shares no code with the planner.
std::optional<std::string> planFault(std::span<const Buffer> buffers, const Plan& plan,
                                     std::int64_t alignment = 1);

}  // namespace proglint
