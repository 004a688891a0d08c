#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.h"
#include "load/file_tree.h"

namespace proglint {

inline constexpr std::string_view kServingConfig = "serving_server_conf.prototxt";
inline constexpr std::string_view kServingClientConfig = "serving_client_conf.prototxt";
inline constexpr std::string_view kTritonConfig = "config.pbtxt";

/// The files beside a program that tell a toolkit how to run it, such as `inference.yml`, whichever
/// program of the folder they are for.
std::vector<std::filesystem::path> findSidecars(const std::filesystem::path& program,
                                                FileTree tree);

/// Where Triton looks for the config of the model in `folder`: above it, if its name is a version's
/// number. Else empty.
std::filesystem::path tritonConfigFor(const std::filesystem::path& folder);

/// For Model::sidecars; the rest of `model` is filled in.
std::vector<SidecarFile> sidecarsOf(const Model& model, FileTree tree);

/// The programs that a file on disk is a sidecar of, going by its name.
std::vector<std::string> programsOfSidecar(const std::filesystem::path& file);

}  // namespace proglint
