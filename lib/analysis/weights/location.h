#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

struct WeightsLocation {
  enum class Layout : std::uint8_t {
    Unread,    ///< The user said so, or the program came from standard input.
    Missing,   ///< `path` is where they should be.
    Combined,  ///< `path` is one file with every record.
    Separate,  ///< `path` is a folder with one file a variable.
  };

  Layout layout = Layout::Unread;
  std::string path;
};

/// Looks at `--weights`, or else beside the program. Reads no file.
WeightsLocation locateWeights(Facts& facts);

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
