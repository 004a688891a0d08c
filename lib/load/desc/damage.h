#pragma once

#include <string_view>

#include "load/load_error.h"

namespace proglint {

struct WireError;

/// Works out what happened to a binary ProgramDesc that could not be read.
LoadError explainDamage(std::string_view file, const WireError& error);

}  // namespace proglint
