#pragma once

#include <string>
#include <string_view>

#include "rules/diagnostic.h"

namespace proglint {

/// The escape codes of text output; all empty when colour is off.
struct Style {
  std::string_view bold;
  std::string_view dim;
  std::string_view red;
  std::string_view yellow;
  std::string_view green;
  std::string_view cyan;
  std::string_view reset;

  static constexpr Style colored() {
    return {"\x1b[1m", "\x1b[2m", "\x1b[1;31m", "\x1b[1;33m", "\x1b[32m", "\x1b[1;36m", "\x1b[0m"};
  }

  [[nodiscard]] std::string_view of(Severity severity) const {
    if (severity == Severity::Error) return red;
    return severity == Severity::Warning ? yellow : cyan;
  }

  /// `text` between one of the codes above and a reset.
  [[nodiscard]] std::string paint(std::string_view code, std::string_view text) const {
    return std::string(code).append(text).append(reset);
  }
};

}  // namespace proglint
