#include "load/sidecars/sidecar.h"

#include <fmt/format.h>

#include <array>

#include "load/file_kind.h"
#include "support/files.h"

namespace proglint {
namespace {

using Kind = SidecarFile::Kind;

SidecarFlaw flawOf(const Sidecar& sidecar, const DocumentError& error) {
  const std::string message = fmt::format("{} cannot be read: {}", sidecar.name(), error.what());
  if (error.cause == DocumentError::Cause::Limit) {
    return {"limit",
            error.line,
            message,
            "It was not compared with the program.",
            "exported files are much smaller than this; write it again",
            false};
  }
  if (error.cause == DocumentError::Cause::Encoding) {
    // Python reads it in the locale's encoding, unless the toolkit says otherwise.
    return {"encoding",
            error.line,
            message,
            fmt::format("{} fails on it where it reads UTF-8.", sidecar.toolkit()),
            "save it as UTF-8, with no control characters",
            sidecar.file.kind == Kind::PaddleX};
  }
  return {"syntax", error.line, message,
          fmt::format("{} fails when it loads the model.", sidecar.toolkit()),
          "correct that line, or copy the file from the export again"};
}

void parse(Sidecar& sidecar, const std::string& bytes) {
  if (bytes.size() > kMaxSidecarBytes)
    throw DocumentError(DocumentError::Cause::Limit, 0,
                        fmt::format("it has more than {} bytes", kMaxSidecarBytes));
  if (sidecar.file.kind == Kind::ParameterInfo) return readParameterInfo(sidecar, bytes);
  if (sidecar.file.kind == Kind::Serving || sidecar.file.kind == Kind::Triton) {
    sidecar.document = parseServerConfig(bytes);
    return readServerConfig(sidecar);
  }
  sidecar.document = parseYaml(bytes);
  readToolkitConfig(sidecar);
}

}  // namespace

std::string Sidecar::name() const { return fromPath(toPath(file.path).filename()); }

std::string_view Sidecar::toolkit() const {
  constexpr auto kToolkits = std::to_array<std::string_view>(
      {"PaddleX", "PaddleDetection", "PaddleSeg", "Paddle Serving", "Triton", "paddle.jit.load"});
  return kToolkits[static_cast<std::size_t>(file.kind)];
}

Sidecar readSidecar(const SidecarFile& file, FileTree tree) {
  Sidecar sidecar{.file = file};
  const std::string bytes = tree.read(toPath(file.path), kMaxSidecarBytes + 1);
  try {
    if (identifyFile(std::string_view(bytes).substr(0, kIdentifyingBytes)) ==
        FileKind::LfsPointer) {
      sidecar.parsed = false;
      sidecar.flaws = {{"git-lfs-pointer", 0, sidecar.name() + " is a Git LFS pointer",
                        "It was not compared with the program.",
                        std::string(describe(FileKind::LfsPointer).help), false}};
    } else {
      parse(sidecar, bytes);
    }
  } catch (const DocumentError& error) {
    sidecar.parsed = false;
    sidecar.flaws = {flawOf(sidecar, error)};
  }
  return sidecar;
}

}  // namespace proglint
