#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace proglint {

enum class FileKind : std::uint8_t {
  // Programs, sound or damaged.
  ProgramDesc,
  ProgramText,
  PirJson,
  // Everything else.
  Empty,
  LfsPointer,
  Pickle,
  Weights,
  LiteModel,
  Onnx,
  TensorFlow,
  Html,
  Archive,
  OtherJson,
  PrintedProgram,
  Utf16Text,
  OtherText,
  OtherBinary,
};

/// Enough of a file's start to tell its kind, unless a tool has reordered the keys of a PIR file.
inline constexpr std::size_t kIdentifyingBytes = 4096;

/// `bytes` is a whole file or its start.
FileKind identifyFile(std::string_view bytes);

constexpr bool isProgram(FileKind kind) { return kind <= FileKind::PirJson; }

struct FileKindFacts {
  /// Stable, for JSON.
  std::string_view name;
  /// Completes "the file is ...".
  std::string_view description;
  /// How to get a program instead.
  std::string_view help;
};

const FileKindFacts& describe(FileKind kind);

}  // namespace proglint
