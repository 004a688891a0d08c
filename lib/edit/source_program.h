#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/program.h"
#include "load/text_form.h"

namespace proglint {

/// A program with the file that it was read from.
struct SourceProgram {
  /// Throws LoadError.
  explicit SourceProgram(std::string bytes);

  [[nodiscard]] std::string_view bytes() const;

  /// Empty for a binary file, which the program holds itself.
  std::string text;
  /// Of a ProgramDesc in text form.
  std::optional<Spelling> spelling;
  Program program;
};

}  // namespace proglint
