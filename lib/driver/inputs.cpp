#include "driver/inputs.h"

#include "load/load.h"
#include "load/program_file.h"
#include "support/files.h"

namespace proglint {

std::string readInput(const std::string& path, Console& console) {
  return path == kStandardInputPath ? readProgramStream(console.in) : readProgramFile(toPath(path));
}

Program loadInput(const std::string& path, Console& console) {
  return loadProgram(readInput(path, console));
}

}  // namespace proglint
