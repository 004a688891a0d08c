#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/program.h"
#include "targets/target.h"

namespace proglint {

/// Whether no target rule would give an error. It says nothing of the program's own faults.
bool accepts(const Target& target, const Program& program,
             std::span<const std::string> customOps = {});

/// The labels of the known targets that accept the program, each on its first device.
std::vector<std::string_view> acceptingTargets(const Program& program);

/// The nearest release of the same tool that accepts the program: a newer one if there is any.
std::optional<Target> nearestAccepting(const Target& target, const Program& program,
                                       std::span<const std::string> customOps = {});

}  // namespace proglint
