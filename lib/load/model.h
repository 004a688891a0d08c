#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.h"
#include "load/find/weights.h"

namespace proglint {

inline constexpr std::string_view kStandardInputPath = "-";

/// Loads the model whose program is at `path`, or on `standardInput` for `-`. Throws UsageError if
/// that cannot be read, and LoadError if it is no program. The path may lead through an archive,
/// which is read unless `archive` is that one.
Model loadModel(const std::string& path, std::istream& standardInput, const WeightsChoice& weights,
                std::shared_ptr<const Archive> archive = nullptr);

// The steps of loadModel, for a caller that keeps the program's text and takes its own locks.

/// The folders to lock before any of the model is read; the program's comes first.
std::vector<std::filesystem::path> foldersOfModel(const std::string& path,
                                                  const WeightsChoice& weights);
/// The archive that `path` leads through, or null. It is read unless `known` is that one.
std::shared_ptr<const Archive> openArchiveOf(const std::string& path,
                                             std::shared_ptr<const Archive> known);
/// Of a large file that is no program, only the start.
std::string readProgramBytes(const std::string& path, std::istream& standardInput,
                             const Archive* archive);
/// Fills in all of `model` but its program, which came from `path`.
void findFilesOf(Model& model, const std::string& path, const WeightsChoice& weights);

}  // namespace proglint
