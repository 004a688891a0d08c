#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace proglint {

// `fix` writes a model by way of the folder PROGRAM.proglint. Whoever holds the FolderLock of the
// folder around it and still sees it has found what a killed run left.

/// The new files, while they are being written.
inline constexpr std::string_view kStagedPart = "new";
/// The same, once the old ones are all out of the way.
inline constexpr std::string_view kReadyPart = "ready";
/// The files that were moved out of the way.
inline constexpr std::string_view kAsidePart = "old";

std::filesystem::path workFolderOf(std::filesystem::path program);

/// The program that is written by way of `folder`; nothing if that is no work folder.
std::optional<std::filesystem::path> programOfWorkFolder(const std::filesystem::path& folder);

/// The same for a path that is a work folder or lies in one.
std::optional<std::filesystem::path> programOfWorkFile(const std::filesystem::path& path);

/// If a killed run left `program` in its work folder, says so and how to get it back.
std::optional<std::string> describeInterruptedWrite(const std::filesystem::path& program);

}  // namespace proglint
