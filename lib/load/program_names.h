#pragma once

#include <filesystem>
#include <string_view>

#include "ir/program.h"

namespace proglint {

// Paddle chooses its reader by a file's name: PIR for `*.json`, and binary ProgramDesc for all
// others. Given anything else, the second crashes.

/// `.pdmodel`, `.pbtxt` or `.json`.
std::string_view usualExtension(Format format);

/// Whether the name says that the file is a program, so that it cannot be a prefix or a folder.
bool hasProgramName(const std::filesystem::path& file);

/// Whether the name promises another format, so that Paddle fails on the file. Text under a name
/// that no exporter gives is a dump, which nobody hands to Paddle.
bool nameContradicts(const std::filesystem::path& file, Format format);

/// "PIR", "a binary ProgramDesc" or "a ProgramDesc in text form".
std::string_view describeFormat(Format format);

/// What Paddle takes a file of that name for.
Format formatPaddleExpects(const std::filesystem::path& file);

}  // namespace proglint
