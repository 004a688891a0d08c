#include "testing/paths.h"

#include <fstream>
#include <iostream>
#include <random>

#include "support/files.h"
#include "support/text.h"

namespace proglint::testing {

std::string sourcePath(std::string_view relative) {
  return fromPath((toPath(PROGLINT_SOURCE_DIR) / toPath(relative)).lexically_normal());
}

std::string sharedPath(std::string_view relative) {
  return sourcePath("../shared/" + std::string(relative));
}

bool sharedIsPresent() {
  if (std::filesystem::exists(toPath(sharedPath("corpus")))) return true;
  std::cout << "skipped: " << sharedPath("corpus") << " does not exist\n";
  return false;
}

std::vector<std::vector<std::string>> sharedTable(std::string_view relative) {
  const std::string text = readFile(toPath(sharedPath(relative)));
  std::vector<std::vector<std::string>> rows;
  for (const std::string_view line : split(text, '\n')) {
    const auto cells = split(line, '\t');
    if (!line.empty()) rows.emplace_back(cells.begin(), cells.end());
  }
  rows.erase(rows.begin());
  return rows;
}

TempFolder::TempFolder() {
  std::random_device random;
  do {
    root_ = std::filesystem::temp_directory_path() / ("proglint-" + std::to_string(random()));
  } while (!std::filesystem::create_directory(root_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string TempFolder::path(std::string_view relative) const {
  return fromPath(relative.empty() ? root_ : root_ / toPath(relative));
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the folder.
std::string TempFolder::write(std::string_view relative, std::string_view content) {
  const std::filesystem::path file = root_ / toPath(relative);
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return fromPath(file);
}

}  // namespace proglint::testing
