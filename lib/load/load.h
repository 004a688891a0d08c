#pragma once

#include <string>

#include "ir/program.h"
#include "load/load_error.h"

namespace proglint {

/// Reads a program in any format, told from the content. Throws LoadError.
Program loadProgram(std::string bytes);

}  // namespace proglint
