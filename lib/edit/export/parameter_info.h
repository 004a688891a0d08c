#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "edit/fixes/fixer.h"

namespace proglint {

/// The content of a `.pdiparams.info` file with the parameters' new names. `paddle.jit.load` passes
/// over entries that the program lacks, but fails on a parameter that has none.
///
/// The file is a pickle and is not loaded: only the strings that Paddle wrote as keys are replaced.
/// Nothing if an old name is there in any other form, or a new one is there already.
std::optional<std::string> renameInParameterInfo(std::string_view pickle, const NewNames& names);

}  // namespace proglint
