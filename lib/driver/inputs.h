#pragma once

#include <string>

#include "driver/console.h"
#include "ir/program.h"

namespace proglint {

inline constexpr std::string_view kStandardInputPath = "-";

/// The bytes that `loadInput` loads. Of a large file that is no program, only the start.
std::string readInput(const std::string& path, Console& console);

/// Loads the program at `path`, or from standard input for `-`. Throws UsageError if it cannot be
/// read, and LoadError if it is no program.
Program loadInput(const std::string& path, Console& console);

}  // namespace proglint
