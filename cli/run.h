#pragma once

#include <string>
#include <vector>

#include "driver/console.h"

namespace proglint {

/// The whole program, given the arguments after its own name. Returns the exit code.
int runProglint(std::vector<std::string> arguments, Console& console);

}  // namespace proglint
