#pragma once

#include <string>
#include <string_view>

#include "compare/program_diff.h"
#include "report/style.h"

namespace proglint {

/// What the two sides are called. One is empty for a program that only the other side has.
struct DiffNames {
  std::string before;
  std::string after;
};

/// The two lines that open each pair in text.
std::string diffHeading(const DiffNames& names, const Style& style);

/// What follows the heading. Unless `showAll`, each list is cut short.
std::string diffText(const ProgramDiff& diff, bool showAll, const Style& style);

/// Members for the pair's JSON object. `diff` is null unless both sides gave a program.
std::string diffJson(const DiffNames& names, const ProgramDiff* diff);

}  // namespace proglint
