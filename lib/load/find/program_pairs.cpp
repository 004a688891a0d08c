#include "load/find/program_pairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <system_error>

#include "load/find/search.h"
#include "load/model.h"
#include "support/files.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

/// For each program that has no partner yet, its path within the folder, and its full path.
using LoosePrograms = std::map<std::filesystem::path, std::string>;

bool namesFolder(const std::string& path) {
  std::error_code absent;
  return path != kStandardInputPath && std::filesystem::is_directory(toPath(path), absent);
}

LoosePrograms programsWithin(const std::string& folder) {
  const FolderContents contents = findProgramsIn(folder);
  if (!contents.failures.empty()) throw UsageError(contents.failures.front().message);
  LoosePrograms found;
  for (const std::string& path : contents.programs) {
    found.emplace(toPath(path).lexically_relative(toPath(folder)), path);
  }
  return found;
}

std::string soleProgramOf(const std::string& path) {
  if (path == "/dev/null") return "";
  if (!namesFolder(path)) return path;
  const LoosePrograms found = programsWithin(path);
  if (found.size() != 1) {
    throw UsageError(fmt::format("{} holds {}; compare two programs or two folders", path,
                                 counted(found.size(), "program")));
  }
  return found.begin()->second;
}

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
  if (!namesFolder(before) || !namesFolder(after)) {
    const ProgramPair pair{soleProgramOf(before), soleProgramOf(after)};
    if (pair.before.empty() && pair.after.empty()) throw UsageError("neither side is a program");
    return {pair};
  }
  LoosePrograms older = programsWithin(before);
  LoosePrograms newer = programsWithin(after);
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
