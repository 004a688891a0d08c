#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "judge/batch.h"

namespace proglint {

/// "block 0, op 3: relu never reads its input Mask (net.py:41)", not yet escaped.
std::string describeInOneLine(const Diagnostic& diagnostic);

/// The same, then a line for each further place, the detail and the help; each made printable.
std::string describeInFull(const Diagnostic& diagnostic);

/// " (net.py:41)", or nothing.
std::string sourceNote(const Diagnostic& diagnostic);
/// ", in /Backbone/Conv2D_3/", or nothing.
std::string layerNote(const Diagnostic& diagnostic);
std::string placeAndMessage(const Place& place, std::string_view message);

/// The line of a text program that a finding is about, or else 1.
std::int64_t lineInFile(const Diagnostic& diagnostic);

struct FileFinding {
  const FileReport* file;
  const Diagnostic* diagnostic;
};

/// For services that keep only the first findings.
std::vector<FileFinding> mostSevereFirst(std::span<const FileReport> files);

}  // namespace proglint
