#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

#include "load/file_kind.h"

namespace proglint {

// Gigabytes of weights, or a pipe that never ends, are told by their start. So of large input that
// is neither a program nor `alsoWanted`, these return only the start.

/// Throws UsageError, and LoadError for a file past the limit.
std::string readProgramFile(const std::filesystem::path& path,
                            FileKind alsoWanted = FileKind::ProgramDesc);

std::string readProgramStream(std::istream& stream);

}  // namespace proglint
