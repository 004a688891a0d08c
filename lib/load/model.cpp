#include "load/model.h"

#include "load/load.h"
#include "load/program_file.h"
#include "support/files.h"

namespace proglint {

Model loadModel(const std::string& path, std::istream& standardInput,
                const WeightsChoice& weights) {
  Model model{.program = loadProgram(readProgramBytes(path, standardInput))};
  findFilesOf(model, path, weights);
  return model;
}

std::string readProgramBytes(const std::string& path, std::istream& standardInput) {
  return path == kStandardInputPath ? readProgramStream(standardInput)
                                    : readProgramFile(toPath(path));
}

void findFilesOf(Model& model, const std::string& path, const WeightsChoice& weights) {
  model.path = path == kStandardInputPath ? "" : path;
  model.weights = locateWeights(model.program, toPath(model.path), weights);
}

}  // namespace proglint
