#pragma once

#include <filesystem>
#include <vector>

namespace proglint {

/// The files beside a program that tell a toolkit how to run it, such as `inference.yml`.
std::vector<std::filesystem::path> findSidecars(const std::filesystem::path& program);

}  // namespace proglint
