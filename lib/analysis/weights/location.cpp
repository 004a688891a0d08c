#include "analysis/weights/location.h"

#include <algorithm>
#include <array>
#include <system_error>

#include "semantics/parameters.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/files.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;
using Layout = WeightsLocation::Layout;

/// Paddle 1.x let the user name both files; these are the names that its tools chose.
constexpr auto kOldProgramNames = std::to_array<std::string_view>({"__model__", "model"});
constexpr auto kOldWeightsNames = std::to_array<std::string_view>({"__params__", "params"});

bool isPlainFile(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

bool hasOldProgramName(const fs::path& program) {
  return contains(kOldProgramNames, fromPath(program.filename()));
}

bool holdsVariableFiles(const fs::path& folder, Facts& facts) {
  // A few names tell, and spare a program with many parameters as many system calls.
  constexpr std::size_t kMostTried = 64;
  const auto& all = facts.get<Parameters>().all;
  const std::size_t step = all.size() / kMostTried + 1;
  for (std::size_t index = 0; index < all.size(); index += step) {
    const auto file = variableFile(folder, all[index].name);
    if (file && isPlainFile(*file)) return true;
  }
  return false;
}

/// Weights that do not carry the program's name are taken only if `mayBeUnnamed`, since a folder
/// can hold several programs.
WeightsLocation searchFolder(const fs::path& folder, Facts& facts, bool mayBeUnnamed) {
  const fs::path program = toPath(facts.path).filename();
  const fs::path named = folder / combinedWeightsPath(program);
  if (isPlainFile(named)) return {Layout::Combined, fromPath(named)};
  if (mayBeUnnamed) {
    for (const std::string_view name : kOldWeightsNames) {
      if (isPlainFile(folder / name)) return {Layout::Combined, fromPath(folder / name)};
    }
  }
  if ((mayBeUnnamed || facts.get<Roles>().isExport()) && holdsVariableFiles(folder, facts)) {
    return {Layout::Separate, folder.empty() ? "." : fromPath(folder)};
  }
  if (!hasOldProgramName(program)) return {Layout::Missing, fromPath(named)};
  return {Layout::Missing, fromPath(folder / (program == "model" ? "params" : "__params__"))};
}

}  // namespace

WeightsLocation locateWeights(Facts& facts) {
  const std::string& given = facts.options.weightsPath;
  if (!facts.options.readWeights || (given.empty() && facts.path.empty())) return {};
  if (given.empty()) {
    const fs::path program = toPath(facts.path);
    return searchFolder(program.parent_path(), facts, hasOldProgramName(program));
  }
  std::error_code absent;
  const fs::file_status status = fs::status(toPath(given), absent);
  if (!fs::is_directory(status)) {
    return {fs::exists(status) ? Layout::Combined : Layout::Missing, given};
  }
  const WeightsLocation found = searchFolder(toPath(given), facts, true);
  return found.layout == Layout::Missing ? WeightsLocation{Layout::Missing, given} : found;
}

fs::path combinedWeightsPath(const fs::path& program) {
  return fs::path(program).replace_extension(".pdiparams");
}

std::optional<fs::path> variableFile(const fs::path& folder, std::string_view name) {
  if (name.empty() || contains(name, '\0')) return std::nullopt;
  const fs::path relative = toPath(name);
  if (relative.has_root_path() || contains(relative, "..")) return std::nullopt;
  return folder / relative;
}

std::vector<std::string> programsOfWeights(const std::string& weightsFile) {
  const fs::path weights = toPath(weightsFile);
  std::vector<std::string> programs;
  const auto consider = [&](const fs::path& program) {
    if (program != weights && isPlainFile(program)) programs.push_back(fromPath(program));
  };
  if (weights.extension() == ".pdiparams") {
    for (const char* extension : {".json", ".pb", ".pbtxt", ".pdmodel", ""}) {
      consider(fs::path(weights).replace_extension(extension));
    }
  } else {
    for (const std::string_view name : kOldProgramNames) consider(weights.parent_path() / name);
  }
  return programs;
}

}  // namespace proglint
