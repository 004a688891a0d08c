#pragma once

#include <string>
#include <string_view>

namespace proglint::testing {

/// Gives `input` to the reader that `target` names: binary, text, pir, weights, config, baseline,
/// yaml, prototxt, pickle or archive.
/// For `structured`, the bytes choose a well-formed but strange program. Throws std::logic_error if
/// a report is not well formed.
///
/// A program goes through `check` and then every other command, or, unless `thorough`, one of them.
void fuzzTarget(std::string_view target, const std::string& input, bool thorough);

/// A program in either format, built from real op types with their slots and attributes, and with
/// operands, shapes and values that `choices` picks.
std::string strangeProgram(std::string_view choices);

}  // namespace proglint::testing
