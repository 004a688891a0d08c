#pragma once

#include "load/load_error.h"
#include "rules/diagnostic.h"

namespace proglint {

/// The finding for a file that gave no program.
Diagnostic diagnoseLoadFailure(const LoadError& error);

}  // namespace proglint
