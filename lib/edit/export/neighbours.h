#pragma once

#include <filesystem>
#include <string>

namespace proglint {

// Each returns the path of a program other than `except`, or "" if there is none.

/// Any program directly in `folder`.
std::string findOtherProgram(const std::filesystem::path& folder,
                             const std::filesystem::path& except);

/// One that takes its weights from that combined file, by its name or through a link beside it.
std::string findOtherUserOfWeights(const std::filesystem::path& weights,
                                   const std::filesystem::path& except);

}  // namespace proglint
