#include "load/model.h"

#include "load/load.h"
#include "load/program_file.h"
#include "support/files.h"
#include "support/folder_lock.h"
#include "support/usage_error.h"
#include "support/work_folder.h"

namespace proglint {

Model loadModel(const std::string& path, std::istream& standardInput,
                const WeightsChoice& weights) {
  Model model;
  for (const std::filesystem::path& folder : foldersOfModel(path, weights)) {
    model.locks.push_back(std::make_shared<const FolderLock>(folder));
  }
  model.program = loadProgram(readProgramBytes(path, standardInput));
  findFilesOf(model, path, weights);
  return model;
}

std::string readProgramBytes(const std::string& path, std::istream& standardInput) {
  if (path == kStandardInputPath) return readProgramStream(standardInput);
  if (const auto interrupted = describeInterruptedWrite(toPath(path))) {
    throw UsageError(*interrupted);
  }
  return readProgramFile(toPath(path));
}

std::vector<std::filesystem::path> foldersOfModel(const std::string& path,
                                                  const WeightsChoice& weights) {
  std::vector<std::filesystem::path> folders;
  std::error_code absent;
  if (path != kStandardInputPath && !std::filesystem::is_other(toPath(path), absent)) {
    folders.push_back(folderOf(toPath(path)));
  }
  if (const std::filesystem::path given = toPath(weights.path); !given.empty()) {
    folders.push_back(std::filesystem::is_directory(given, absent) ? given : folderOf(given));
  }
  return folders;
}

void findFilesOf(Model& model, const std::string& path, const WeightsChoice& weights) {
  model.path = path == kStandardInputPath ? "" : path;
  model.weights = locateWeights(model.program, toPath(model.path), weights);
}

}  // namespace proglint
