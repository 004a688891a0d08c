#pragma once

#include "semantics/facts.h"

namespace proglint {

/// Whether the records that differ from their declarations are what the rest of the program was
/// built for, so that only the declarations are wrong. Paddle runs with what is stored. False
/// where that cannot be shown. The weights must be complete.
bool storedTypesSuitProgram(Facts& facts);

}  // namespace proglint
