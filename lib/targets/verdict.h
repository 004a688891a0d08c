#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/program.h"
#include "targets/target.h"

namespace proglint {

/// Whether the target has the program's format, types and ops. Kernels are left out.
bool loads(const Target& target, const Program& program, std::span<const std::string> customOps);

/// Whether no target rule would give an error. It says nothing of the program's own faults.
bool accepts(const Target& target, const Program& program, std::span<const std::string> customOps);

using TargetTest = decltype(&accepts);

/// The labels of the known targets that accept the program, each on its first device. A
/// release of Paddle is there as `:plain` if only that accepts it.
std::vector<std::string> acceptingTargets(const Program& program);

/// The nearest release of the same tool that passes `test`: a newer one if there is any.
std::optional<Target> nearestRelease(const Target& target, const Program& program,
                                     std::span<const std::string> customOps, TargetTest test);

}  // namespace proglint
