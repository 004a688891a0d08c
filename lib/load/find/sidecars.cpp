#include "load/find/sidecars.h"

#include <array>
#include <string_view>
#include <system_error>

#include "support/files.h"

namespace proglint {
namespace {

/// Of PaddleX and PaddleOCR, PaddleX 2, PaddleDetection, PaddleSeg and Paddle Serving.
constexpr auto kSidecarFiles = std::to_array<std::string_view>(
    {"inference.yml", "model.yml", "infer_cfg.yml", "deploy.yaml", "serving_server_conf.prototxt",
     "serving_server_conf.stream.prototxt"});

}  // namespace

std::vector<std::filesystem::path> findSidecars(const std::filesystem::path& program) {
  std::vector<std::filesystem::path> found;
  for (const std::string_view name : kSidecarFiles) {
    const std::filesystem::path file = folderOf(program) / name;
    if (std::error_code absent; std::filesystem::is_regular_file(file, absent))
      found.push_back(file.lexically_normal());
  }
  return found;
}

}  // namespace proglint
