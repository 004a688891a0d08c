#include "driver/work_list.h"

#include <unordered_set>
#include <utility>

#include "support/files.h"

namespace proglint {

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
    if (!seen.insert(policy.names.absolute).second) continue;
    list.items.push_back({std::move(model), std::move(policy)});
  }
  return list;
}

}  // namespace proglint
