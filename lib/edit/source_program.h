#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/model.h"
#include "load/desc/text_form.h"

namespace proglint {

/// A model with the bytes that its program was read from.
struct SourceProgram : Model {
  /// Throws LoadError.
  explicit SourceProgram(std::string bytes);

  [[nodiscard]] std::string_view bytes() const;

  /// These two are of a ProgramDesc in text form.
  std::string text;
  std::optional<Spelling> spelling;
};

}  // namespace proglint
