#pragma once

#include <string_view>

namespace proglint {

/// The comments of a ProgramDesc in text form, which printing it afresh would lose.
struct TextComments {
  explicit TextComments(std::string_view text);

  /// The lines before the first field, such as a licence.
  std::string_view header;
  /// The line of the first comment after that; 0 if there is none.
  std::size_t firstInnerLine = 0;
};

}  // namespace proglint
