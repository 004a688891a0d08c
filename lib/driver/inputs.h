#pragma once

#include <string>

#include "driver/console.h"
#include "ir/program.h"

namespace proglint {

inline constexpr std::string_view kStandardInputPath = "-";

/// Loads the program at `path`, or from standard input for `-`. Throws UsageError if it cannot be
/// read, and LoadError if it is no program.
Program loadInput(const std::string& path, Console& console);

}  // namespace proglint
