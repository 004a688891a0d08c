#include "load/load.h"

#include <fmt/format.h>

#include <utility>

#include "ir/limits.h"
#include "load/desc/loader.h"
#include "load/desc/text_form.h"
#include "load/file_kind.h"
#include "load/pir/loader.h"

namespace proglint {
namespace {

LoadError wrongKindError(const FileKindFacts& facts) {
  LoadError error(LoadError::Cause::WrongKind,
                  fmt::format("the file is {}, not a Paddle program", facts.description),
                  std::string(facts.help));
  error.reason = facts.name;
  return error;
}

Program loadByKind(std::string bytes) {
  const FileKind kind = identifyFile(bytes);
  switch (kind) {
    case FileKind::ProgramDesc:
      return loadProgramDesc(std::move(bytes), Format::Protobuf);
    case FileKind::ProgramText:
      return loadProgramDesc(encodeTextForm(bytes).encoded, Format::Pbtxt);
    case FileKind::PirJson:
      return loadPir(std::move(bytes));
    default:
      throw wrongKindError(describe(kind));
  }
}

}  // namespace

Program loadProgram(std::string bytes) {
  const std::size_t size = bytes.size();
  checkLimit(size, kMaxFileBytes, "bytes");
  Program program = loadByKind(std::move(bytes));
  program.fileBytes = static_cast<std::int64_t>(size);
  return program;
}

}  // namespace proglint
