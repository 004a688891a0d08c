#include "load/program_file.h"

#include "ir/limits.h"
#include "load/load_error.h"
#include "support/files.h"

namespace proglint {
namespace {

constexpr std::size_t kWorthALookFirst = std::size_t{64} << 20U;

bool startsAsWanted(std::string_view bytes, FileKind alsoWanted) {
  const FileKind kind = identifyFile(bytes.substr(0, kIdentifyingBytes));
  return isProgram(kind) || kind == alsoWanted;
}

ReadOn whileSmallOrWanted(FileKind alsoWanted) {
  return [=](std::string_view soFar) {
    return soFar.size() < kWorthALookFirst || startsAsWanted(soFar, alsoWanted);
  };
}

}  // namespace

std::string readProgramFile(const std::filesystem::path& path, FileKind alsoWanted) {
  std::error_code unsized;
  const std::uintmax_t size = std::filesystem::file_size(path, unsized);
  if (!unsized && size > kWorthALookFirst) {
    std::string head = readFile(path, kIdentifyingBytes);
    if (!startsAsWanted(head, alsoWanted)) return head;
    checkLimit(size, kMaxFileBytes, "bytes");
  }
  return readFile(path, kMaxFileBytes + 1, whileSmallOrWanted(alsoWanted));
}

std::string readProgramStream(std::istream& stream) {
  return readStream(stream, kMaxFileBytes + 1, whileSmallOrWanted(FileKind::ProgramDesc));
}

}  // namespace proglint
