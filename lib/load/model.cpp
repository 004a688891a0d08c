#include "load/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "load/archive/archive.h"
#include "load/find/search.h"
#include "load/find/sidecars.h"
#include "load/load.h"
#include "load/program_file.h"
#include "load/sidecars/sidecar.h"
#include "support/files.h"
#include "support/folder_lock.h"
#include "support/usage_error.h"
#include "support/work_folder.h"

namespace proglint {
namespace {

std::string bytesOfMember(const Archive& archive, const std::string& path) {
  if (archive.failure()) throw LoadError(*archive.failure());
  if (const std::string* bytes = archive.find(toPath(path))) return *bytes;
  if (toPath(path).lexically_normal() != archive.path())
    throw UsageError(fmt::format("cannot read {}: the archive has no such file", path));
  const auto& members = archive.members();
  const auto checkpoint = std::ranges::find_if(
      members, [](const auto& member) { return isCheckpoint(toPath(member.first)); });
  LoadError error(
      LoadError::Cause::WrongKind, "the file is an archive that holds no Paddle program",
      checkpoint == members.end()
          ? "pack the folder of the export, with its .pdmodel or .json file"
          : fmt::format("it holds {}, and {}", fromPath(toPath(checkpoint->first).filename()),
                        describe(FileKind::Pickle).help));
  error.reason = describe(FileKind::Archive).name;
  throw LoadError(error);
}

}  // namespace

Model loadModel(const std::string& path, std::istream& standardInput, const WeightsChoice& weights,
                std::shared_ptr<const Archive> archive) {
  Model model{.archive = openArchiveOf(path, std::move(archive))};
  for (const std::filesystem::path& folder : foldersOfModel(path, weights)) {
    model.locks.push_back(std::make_shared<const FolderLock>(folder));
  }
  model.program = loadProgram(readProgramBytes(path, standardInput, model.archive.get()));
  findFilesOf(model, path, weights);
  return model;
}

std::shared_ptr<const Archive> openArchiveOf(const std::string& path,
                                             std::shared_ptr<const Archive> known) {
  if (const auto file = known ? std::nullopt : archiveAround(toPath(path)))
    return std::make_shared<const Archive>(*file);
  return known;
}

std::string readProgramBytes(const std::string& path, std::istream& standardInput,
                             const Archive* archive) {
  if (archive != nullptr) return bytesOfMember(*archive, path);
  if (path == kStandardInputPath) return readProgramStream(standardInput);
  const std::filesystem::path file = toPath(path);
  if (const auto interrupted = describeInterruptedWrite(file)) throw UsageError(*interrupted);
  return readProgramFile(file);
}

std::vector<std::filesystem::path> foldersOfModel(const std::string& path,
                                                  const WeightsChoice& weights) {
  std::vector<std::filesystem::path> folders;
  std::error_code absent;
  const std::filesystem::path file = toPath(path);
  if (path != kStandardInputPath && !std::filesystem::is_other(file, absent))
    folders.push_back(folderOf(file));
  if (const std::filesystem::path given = toPath(weights.path); !given.empty()) {
    folders.push_back(std::filesystem::is_directory(given, absent) ? given : folderOf(given));
  }
  return folders;
}

void findFilesOf(Model& model, const std::string& path, const WeightsChoice& weights) {
  model.path = path == kStandardInputPath ? "" : path;
  const FileTree tree(model.archive.get());
  model.weights = locateWeights(model.program, toPath(model.path), weights, tree);
  if (model.path.empty()) return;
  model.sidecars = sidecarsOf(model, tree);
  if (model.weights.layout != WeightsLocation::Layout::Missing || model.weights.chosen) return;
  // PaddleSeg opens the weights that its sidecar names.
  for (const SidecarFile& sidecar : model.sidecars) {
    if (sidecar.kind != SidecarFile::Kind::Segmentation) continue;
    const auto named =
        variableFile(toPath(path).parent_path(), readSidecar(sidecar, tree).weightsFile.text);
    if (named && tree.isFile(*named))
      model.weights = {WeightsLocation::Layout::Combined, fromPath(*named)};
  }
}

}  // namespace proglint
