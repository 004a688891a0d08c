#pragma once

#include <string>

#include "ir/program.h"

namespace proglint {

/// Reads a binary ProgramDesc. `format` is what the user's file was. Throws LoadError.
Program loadProgramDesc(std::string bytes, Format format);

}  // namespace proglint
