#include "driver/inputs.h"

#include <fmt/format.h>

#include "ir/limits.h"
#include "load/file_kind.h"
#include "load/load.h"
#include "support/files.h"

namespace proglint {

std::string readInput(const std::string& path, Console& console) {
  if (path == kStandardInputPath) return readStream(console.in, kMaxFileBytes + 1);
  constexpr std::uintmax_t kWorthALookFirst = std::uintmax_t{64} << 20U;
  const std::filesystem::path file = toPath(path);
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(file, unknown);
  // Gigabytes of weights, or a device that never ends, are told by their start.
  if (unknown ? std::filesystem::is_character_file(file, unknown) : size > kWorthALookFirst) {
    std::string head = readFile(file, kIdentifyingBytes);
    if (!isProgram(identifyFile(head))) return head;
    if (size > kMaxFileBytes) {
      throw limitError(fmt::format("the program has more than {} bytes", kMaxFileBytes));
    }
  }
  return readFile(file, kMaxFileBytes + 1);
}

Program loadInput(const std::string& path, Console& console) {
  return loadProgram(readInput(path, console));
}

}  // namespace proglint
