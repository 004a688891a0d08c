#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.h"
#include "load/file_tree.h"

namespace proglint {

/// `--weights` and `--no-weights`.
struct WeightsChoice {
  /// A file or folder; empty to look beside the program.
  std::string path;
  bool unread = false;
};

/// Where the weights of `program` are, if its file is `file`, which may be empty. Reads no file.
WeightsLocation locateWeights(const Program& program, const std::filesystem::path& file,
                              const WeightsChoice& choice = {}, FileTree tree = {});

/// The usual place of a program's combined weights: X.pdiparams for X.pdmodel or X.json.
std::filesystem::path combinedWeightsPath(const std::filesystem::path& program);

/// The file of one variable. Nothing for a name that would lead out of `folder`.
std::optional<std::filesystem::path> variableFile(const std::filesystem::path& folder,
                                                  std::string_view name);

/// The existing files that, going by their names, are the programs of a weights file in either
/// layout. The weights file itself need not exist. Any file beside a `__model__` may be one of its
/// variables, so check first that it holds weights.
std::vector<std::string> programsOfWeights(const std::string& weightsFile);

}  // namespace proglint
