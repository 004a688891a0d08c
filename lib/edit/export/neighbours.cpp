#include "edit/export/neighbours.h"

#include <algorithm>
#include <vector>

#include "load/file_kind.h"
#include "load/find/weights.h"
#include "support/files.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> sortedFilesIn(const fs::path& folder) {
  std::vector<std::string> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    files.push_back(fromPath(entry.path().lexically_normal()));
  }
  std::ranges::sort(files);
  return files;
}

std::string firstProgramOf(const std::vector<std::string>& files, const fs::path& except) {
  const auto found = std::ranges::find_if(files, [&](const std::string& name) {
    const fs::path file = toPath(name);
    std::error_code absent;
    return !isSameFile(file, except) && fs::is_regular_file(file, absent) &&
           isProgram(identifyFile(readFile(file, kIdentifyingBytes)));
  });
  return found == files.end() ? "" : *found;
}

/// Whether the link names that very file, so that it would lead to the file that replaces it.
bool isLinkTo(const fs::path& link, const fs::path& file) {
  std::error_code noLink;
  const fs::path named = folderOf(link) / fs::read_symlink(link, noLink);
  return !noLink && named.filename() == file.filename() &&
         isSameFile(folderOf(named), folderOf(file));
}

}  // namespace

std::string findOtherProgram(const fs::path& folder, const fs::path& except) {
  return firstProgramOf(sortedFilesIn(folder), except);
}

std::string findOtherUserOfWeights(const fs::path& weights, const fs::path& except) {
  std::vector<std::string> users = programsOfWeights(fromPath(weights));
  for (const std::string& file : sortedFilesIn(folderOf(weights))) {
    if (!isLinkTo(toPath(file), weights)) continue;
    const std::vector<std::string> more = programsOfWeights(file);
    users.insert(users.end(), more.begin(), more.end());
  }
  return firstProgramOf(users, except);
}

}  // namespace proglint
