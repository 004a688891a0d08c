#pragma once

#include <string>

#include "ir/program.h"

namespace proglint {

/// Reads Paddle 3's JSON. Throws LoadError.
///
/// An operand resolves to the value of that number wherever in the file it is defined, even later
/// or in another region; rules judge that. A parameter op gets the attribute `parameter_name`.
Program loadPir(std::string text);

}  // namespace proglint
