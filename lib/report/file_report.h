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
/// The same, led by the file if that is another than the program.
std::string describeRelated(const RelatedPlace& related);

/// The finding's file, which is `program` unless it names another, and then its line: `a.yml:3`.
std::string fileAndLine(std::string_view program, const Diagnostic& diagnostic);

/// Where a CI service shows a place.
struct RepositoryLine {
  std::string path;
  std::int64_t line = 1;
};

/// `path` is that of a Diagnostic or a RelatedPlace of `file`.
RepositoryLine inRepository(const FileReport& file, const std::string& path, std::int64_t line = 1);
RepositoryLine inRepository(const FileReport& file, const Diagnostic& diagnostic);

struct FileFinding {
  const FileReport* file;
  const Diagnostic* diagnostic;
};

/// For services that keep only the first findings.
std::vector<FileFinding> mostSevereFirst(std::span<const FileReport> files);

}  // namespace proglint
