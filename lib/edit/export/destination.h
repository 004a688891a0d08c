#pragma once

#include <filesystem>
#include <optional>

#include "semantics/facts.h"

namespace proglint {

/// Where the user sent the result of `fix`.
struct OutputRequest {
  /// The input's program; empty for standard input.
  std::filesystem::path input;
  /// The user named the input by a folder.
  bool inputIsFolder = false;
  /// A file, a folder or a prefix. Empty for the input's own place, or for standard output.
  std::filesystem::path out;
  /// A folder is there already.
  bool outIsFolder = false;
  bool toStandardOutput = false;
  /// By default the input's.
  std::optional<Format> format;
};

struct Destination {
  /// Empty for standard output.
  std::filesystem::path program;
  Format format = Format::Protobuf;
  /// Paddle's functions that take a prefix read all weights from one file.
  bool isPrefix = false;
  bool isInPlace = false;
};

/// The folder of the result, which is known before the input is read. Empty for standard output.
std::filesystem::path outputFolderOf(const OutputRequest& request);

/// Throws UsageError for a place that Paddle could not load the result from, or that is the input.
Destination chooseDestination(const OutputRequest& request, Facts& input);

}  // namespace proglint
