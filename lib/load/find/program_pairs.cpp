#include "load/find/program_pairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <system_error>

#include "load/find/models.h"
#include "load/model.h"
#include "support/files.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

/// For each program that has no partner yet, its path within the folder, and its full path.
using LoosePrograms = std::map<std::filesystem::path, std::string>;

/// What one path of `diff` stands for.
struct Side {
  explicit Side(const std::string& path) {
    if (path == "/dev/null") return;
    std::error_code absent;
    isFolder = path != kStandardInputPath && std::filesystem::is_directory(toPath(path), absent);
    if (isFolder) {
      const FolderContents contents = findProgramsIn(path);
      if (!contents.failures.empty()) throw UsageError(contents.failures.front().message);
      for (const std::string& program : contents.programs) add(program, toPath(path));
      return;
    }
    const FoundModels found =
        findModels({&path, 1}, false, [](const std::string&) { return false; });
    if (!found.failures.empty()) throw UsageError(found.failures.front().message);
    // The top folder of an archive is named after a version, so it plays no part in the pairing.
    std::filesystem::path root = toPath(found.models.front().path).parent_path();
    for (const FoundModel& model : found.models) {
      while (root.has_relative_path() && !model.path.starts_with(fromPath(root) + '/'))
        root = root.parent_path();
    }
    for (const FoundModel& model : found.models) add(model.path, root);
    isFolder = programs.size() > 1;
  }

  void add(const std::string& program, const std::filesystem::path& root) {
    programs.emplace(toPath(program).lexically_relative(root), program);
  }

  [[nodiscard]] std::string soleProgram(const std::string& path) const {
    if (isFolder && programs.size() != 1) {
      throw UsageError(fmt::format("{} contains {}; compare two programs or two folders", path,
                                   counted(programs.size(), "program")));
    }
    return programs.empty() ? "" : programs.begin()->second;
  }

  /// Or anything else that holds several programs.
  bool isFolder = false;
  LoosePrograms programs;
};

/// Pairs the programs that are alone with their key on both sides.
template <class KeyOf>
void pairLoosePrograms(LoosePrograms& before, LoosePrograms& after, KeyOf keyOf,
                       std::multimap<std::filesystem::path, ProgramPair>& pairs) {
  using Paths = std::vector<std::filesystem::path>;
  std::map<std::filesystem::path, std::pair<Paths, Paths>> groups;
  for (const auto& program : before) groups[keyOf(program.first)].first.push_back(program.first);
  for (const auto& program : after) groups[keyOf(program.first)].second.push_back(program.first);
  for (const auto& [key, group] : groups) {
    const auto& [older, newer] = group;
    if (older.size() != 1 || newer.size() != 1) continue;
    pairs.emplace(newer.front(), ProgramPair{before.extract(older.front()).mapped(),
                                             after.extract(newer.front()).mapped()});
  }
}

}  // namespace

std::vector<ProgramPair> pairPrograms(const std::string& before, const std::string& after) {
  using Path = std::filesystem::path;
  if (before.empty() || after.empty()) throw UsageError("a path is empty");
  if (before == kStandardInputPath && after == before) {
    throw UsageError("only one side can come from standard input");
  }
  Side oldSide(before);
  Side newSide(after);
  if (!oldSide.isFolder || !newSide.isFolder) {
    const ProgramPair pair{oldSide.soleProgram(before), newSide.soleProgram(after)};
    if (pair.before.empty() && pair.after.empty()) throw UsageError("neither side is a program");
    return {pair};
  }
  LoosePrograms& older = oldSide.programs;
  LoosePrograms& newer = newSide.programs;
  if (older.empty() && newer.empty()) {
    throw UsageError(fmt::format("no Paddle program found in {} or {}", before, after));
  }
  std::multimap<Path, ProgramPair> pairs;
  pairLoosePrograms(
      older, newer, [](const Path& path) { return path; }, pairs);
  pairLoosePrograms(
      older, newer, [](Path path) { return path.replace_extension(); }, pairs);
  pairLoosePrograms(
      older, newer, [](const Path& path) { return path.parent_path(); }, pairs);
  for (const auto& [within, path] : older) pairs.emplace(within, ProgramPair{path, ""});
  for (const auto& [within, path] : newer) pairs.emplace(within, ProgramPair{"", path});
  std::vector<ProgramPair> sorted;
  sorted.reserve(pairs.size());
  for (const auto& [within, pair] : pairs) sorted.push_back(pair);
  return sorted;
}

}  // namespace proglint
