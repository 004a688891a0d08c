#include "load/program_names.h"

#include "support/contains.h"
#include "support/files.h"

namespace proglint {

std::string_view usualExtension(Format format) {
  if (format == Format::Pir) return ".json";
  return format == Format::Pbtxt ? ".pbtxt" : ".pdmodel";
}

bool hasProgramName(const std::filesystem::path& file) {
  return isOneOf(fromPath(file.extension()), {".pdmodel", ".json", ".pbtxt", ".pb"}) ||
         file.filename() == "__model__";
}

bool nameContradicts(const std::filesystem::path& file, Format format) {
  if (format == Format::Pbtxt && isOneOf(fromPath(file.extension()), {".pbtxt", ".pb"})) {
    return false;
  }
  return hasProgramName(file) && format != formatPaddleExpects(file);
}

std::string_view describeFormat(Format format) {
  if (format == Format::Pir) return "PIR";
  return format == Format::Pbtxt ? "a ProgramDesc in text form" : "a binary ProgramDesc";
}

Format formatPaddleExpects(const std::filesystem::path& file) {
  return file.extension() == ".json" ? Format::Pir : Format::Protobuf;
}

}  // namespace proglint
