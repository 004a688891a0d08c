#include "driver/work_list.h"

#include <unordered_set>
#include <utility>

#include "support/files.h"

namespace proglint {
namespace {

/// A link to a program is another model, since other files lie beside it.
std::string withLinkedFoldersResolved(const std::string& absolute) {
  const std::filesystem::path file = toPath(absolute);
  std::error_code absent;
  const std::filesystem::path folder = std::filesystem::canonical(file.parent_path(), absent);
  return absent ? absolute : fromPath(folder / file.filename());
}

}  // namespace

WorkList makeWorkList(std::span<const std::string> paths, bool skipForeign, Workspace& workspace) {
  FoundModels found = findModels(paths, skipForeign,
                                 [&](const std::string& path) { return workspace.excludes(path); });
  WorkList list{.failures = std::move(found.failures)};
  for (const std::string& folder : found.folders) {
    list.folders.push_back(fromPath(workspace.absoluteFolder(toPath(folder))));
  }
  std::unordered_set<std::string> seen;
  for (FoundModel& model : found.models) {
    FilePolicy policy = workspace.lookUp(model.path);
    if (!seen.insert(paths.size() > 1 ? withLinkedFoldersResolved(policy.names.absolute)
                                      : policy.names.absolute)
             .second)
      continue;
    if (!model.archivePath.empty()) {
      policy.names.inRepository = workspace.nameInRepository(model.archivePath);
      policy.names.inArchive = true;
    }
    list.items.push_back({std::move(model), std::move(policy)});
  }
  return list;
}

}  // namespace proglint
