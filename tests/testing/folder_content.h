#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "support/files.h"

namespace proglint::testing {

/// The bytes of each file, by its path from the folder.
using FolderContent = std::map<std::string, std::string>;

inline FolderContent contentOfFolder(const std::string& folder) {
  FolderContent content;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(toPath(folder))) {
    if (entry.is_directory()) continue;
    content[fromPath(entry.path().lexically_relative(toPath(folder)))] = readFile(entry.path());
  }
  return content;
}

}  // namespace proglint::testing
