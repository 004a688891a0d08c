#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/program.h"
#include "load/desc/text_form.h"

namespace proglint {

/// A program with the file that it was read from.
struct SourceProgram {
  /// Throws LoadError.
  explicit SourceProgram(std::string bytes);

  [[nodiscard]] std::string_view bytes() const;

  /// These two are of a ProgramDesc in text form.
  std::string text;
  std::optional<Spelling> spelling;
  Program program;
};

}  // namespace proglint
