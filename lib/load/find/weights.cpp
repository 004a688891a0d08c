#include "load/find/weights.h"

#include <algorithm>
#include <array>
#include <system_error>

#include "load/find/sidecars.h"
#include "support/contains.h"
#include "support/files.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;
using Layout = WeightsLocation::Layout;

/// Paddle 1.x let the user name both files; these are the names that its tools chose.
constexpr auto kOldProgramNames = std::to_array<std::string_view>({"__model__", "model"});
constexpr auto kOldWeightsNames = std::to_array<std::string_view>({"__params__", "params"});

bool hasOldProgramName(const fs::path& program) {
  return contains(kOldProgramNames, fromPath(program.filename()));
}

/// Paddle Serving takes any `*.pdiparams`, and by default writes this one beside `model.pdmodel`.
constexpr std::string_view kServingWeights = "params.pdiparams";

/// Empty if there are none.
fs::path findServingWeights(const fs::path& folder, const fs::path& name, FileTree tree) {
  if (name.stem() == "model" && tree.isFile(folder / kServingWeights))
    return folder / kServingWeights;
  if (!tree.isFile(folder / kServingConfig)) return {};
  std::vector<fs::path> files = tree.filesIn(folder);
  const auto programs = std::ranges::count(files, ".pdmodel", &fs::path::extension);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".pdiparams"; });
  return files.size() == 1 && programs <= 1 ? files.front() : fs::path();
}

/// Nothing if the folder has many entries, or is not on disk.
std::optional<std::vector<std::string>> entriesOfSmallFolder(const fs::path& folder) {
  constexpr std::size_t kMostEntries = 32;
  // Even the start of a large folder is slow to list, and its programs come one after another.
  thread_local std::optional<fs::path> lastLarge;
  if (folder == lastLarge) return std::nullopt;
  std::vector<std::string> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    if (entries.size() == kMostEntries) {
      lastLarge = folder;
      return std::nullopt;
    }
    entries.push_back(fromPath(entry->path().filename()));
  }
  return error ? std::nullopt : std::optional(std::move(entries));
}

bool holdsVariableFiles(const fs::path& folder, const Program& program, FileTree tree) {
  std::vector<std::string_view> names;
  for (const Variable& var : program.variables) {
    if (var.persistable && (var.type.holdsTensors() || var.type.kind == VarKind::Vocab))
      names.push_back(var.displayName());
  }
  // A few names tell, and spare a program with many parameters as many system calls.
  constexpr std::size_t kMostTried = 64;
  const std::size_t step = names.size() / kMostTried + 1;
  // Listing a folder costs as much as trying about this many names.
  constexpr std::size_t kCostOfListing = 8;
  const auto entries = names.size() > kCostOfListing ? entriesOfSmallFolder(folder) : std::nullopt;
  for (std::size_t index = 0; index < names.size(); index += step) {
    if (entries && !contains(names[index], '/') && !contains(*entries, names[index])) continue;
    const auto file = variableFile(folder, names[index]);
    if (file && tree.isFile(*file)) return true;
  }
  return false;
}

/// `isOwn` says that the folder is this program's, so that its weights need not carry its `name`.
WeightsLocation searchFolder(const fs::path& folder, const Program& program, const fs::path& name,
                             bool isOwn, FileTree tree = {}) {
  const fs::path named = folder / combinedWeightsPath(name);
  if (tree.isFile(named)) return {Layout::Combined, fromPath(named)};
  if (isOwn) {
    for (const std::string_view old : kOldWeightsNames) {
      if (tree.isFile(folder / old)) return {Layout::Combined, fromPath(folder / old)};
    }
  }
  if (const fs::path serving = findServingWeights(folder, name, tree); !serving.empty())
    return {Layout::Combined, fromPath(serving)};
  if (holdsVariableFiles(folder, program, tree)) {
    return {.layout = Layout::Separate,
            .path = folder.empty() ? "." : fromPath(folder),
            .guessed = !isOwn};
  }
  if (!hasOldProgramName(name)) return {Layout::Missing, fromPath(named)};
  return {Layout::Missing, fromPath(folder / (name == "model" ? "params" : "__params__"))};
}

WeightsLocation searchGiven(const std::string& given, const Program& program,
                            const fs::path& name) {
  std::error_code absent;
  const fs::file_status status = fs::status(toPath(given), absent);
  if (!fs::is_directory(status)) {
    return {fs::exists(status) ? Layout::Combined : Layout::Missing, given};
  }
  const WeightsLocation found = searchFolder(toPath(given), program, name, true);
  return found.layout == Layout::Missing ? WeightsLocation{Layout::Missing, given} : found;
}

}  // namespace

WeightsLocation locateWeights(const Program& program, const fs::path& file,
                              const WeightsChoice& choice, FileTree tree) {
  if (choice.unread) return {.chosen = true};
  if (!choice.path.empty()) {
    WeightsLocation found = searchGiven(choice.path, program, file.filename());
    found.chosen = true;
    return found;
  }
  if (file.empty()) return {};
  return searchFolder(file.parent_path(), program, file.filename(), hasOldProgramName(file), tree);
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
    if (program != weights && FileTree().isFile(program)) programs.push_back(fromPath(program));
  };
  if (weights.extension() == ".pdiparams") {
    for (const char* extension : {".json", ".pb", ".pbtxt", ".pdmodel", ""}) {
      consider(fs::path(weights).replace_extension(extension));
    }
    if (!programs.empty()) return programs;
    for (const fs::path& file : FileTree().filesIn(weights.parent_path())) {
      if (isOneOf(fromPath(file.extension()), {".pdmodel", ".json"}) &&
          !FileTree().isFile(combinedWeightsPath(file)) &&
          findServingWeights(file.parent_path(), file.filename(), {}) == weights) {
        consider(file);
      }
    }
  } else {
    for (const std::string_view name : kOldProgramNames) consider(weights.parent_path() / name);
    consider(weights.parent_path() / "__model__.json");
  }
  return programs;
}

}  // namespace proglint
