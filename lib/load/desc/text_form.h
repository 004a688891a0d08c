#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace proglint {

/// Paddle 3 renamed `lod_tensor`, `lod_level` and `LOD_TENSOR`.
enum class Spelling : std::uint8_t { Paddle2, Paddle3 };

struct EncodedText {
  /// The same ProgramDesc in binary form.
  std::string encoded;
  Spelling spelling = Spelling::Paddle2;
};

/// Reads the text form of a ProgramDesc in either spelling. Throws LoadError.
EncodedText encodeTextForm(std::string_view text);

/// The text form of a binary ProgramDesc that loads.
std::string printTextForm(std::string_view encoded, Spelling spelling);

}  // namespace proglint
