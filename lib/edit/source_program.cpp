#include "edit/source_program.h"

#include <utility>

#include "ir/limits.h"
#include "load/file_kind.h"
#include "load/load.h"

namespace proglint {

SourceProgram::SourceProgram(std::string bytes) {
  const FileKind kind = identifyFile(bytes);
  if (kind == FileKind::ProgramText && bytes.size() <= kMaxFileBytes) {
    EncodedText encoded = encodeTextForm(bytes);
    spelling = encoded.spelling;
    text = std::move(bytes);
    program = loadProgram(std::move(encoded.encoded));
    program.format = Format::Pbtxt;
    program.fileBytes = static_cast<std::int64_t>(text.size());
    return;
  }
  program = loadProgram(std::move(bytes));
}

std::string_view SourceProgram::bytes() const {
  return program.format == Format::Pbtxt ? text : *program.encoded;
}

}  // namespace proglint
