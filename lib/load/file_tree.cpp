#include "load/file_tree.h"

#include <algorithm>

#include "load/archive/archive.h"
#include "support/files.h"

namespace proglint {

namespace fs = std::filesystem;

bool FileTree::isFile(const fs::path& path) const {
  std::error_code absent;
  return (archive_ != nullptr && archive_->find(path) != nullptr) ||
         fs::is_regular_file(path, absent);
}

std::string FileTree::read(const fs::path& path, std::size_t most) const {
  const std::string* member = archive_ != nullptr ? archive_->find(path) : nullptr;
  return member != nullptr ? member->substr(0, most) : readFile(path, most);
}

std::vector<fs::path> FileTree::filesIn(const fs::path& folder) const {
  std::vector<fs::path> files;
  if (archive_ != nullptr) {
    const std::string start = fromPath((folder / "").lexically_normal());
    const auto& members = archive_->members();
    for (auto at = members.lower_bound(start); at != members.end() && at->first.starts_with(start);
         ++at) {
      if (at->first.find('/', start.size()) == std::string::npos)
        files.push_back(toPath(at->first));
    }
  }
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (std::error_code broken; entry->is_regular_file(broken) && !fromPath(name).starts_with("._"))
      files.push_back(folder / name);
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace proglint
