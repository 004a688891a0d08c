#include "edit/export/destination.h"

#include <fmt/format.h>

#include "load/program_names.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/usage_error.h"
#include "support/work_folder.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

bool goesToStandardOutput(const OutputRequest& request) {
  return request.toStandardOutput || (request.out.empty() && request.input.empty());
}

bool namesAFolder(const OutputRequest& request) {
  return isOneOf(fromPath(request.out.filename()), {"", ".", ".."}) || request.outIsFolder ||
         (request.inputIsFolder && !hasProgramName(request.out));
}

/// Besides the usual names, one like the input's is a file's: `a.bin` for `b.bin`, and
/// `slim_program` for a `main_program`, which nothing loads by a prefix.
bool namesAFile(const OutputRequest& request, Facts& input) {
  const fs::path& out = request.out;
  std::error_code absent;
  if (hasProgramName(out) || isOneOf(fromPath(out.extension()), {".txt", ".pdiparams", ".info"}) ||
      fs::is_other(out, absent)) {
    return true;
  }
  if (request.input.empty() || out.extension() != request.input.extension()) return false;
  if (out.has_extension() || out.filename() == request.input.filename()) return true;
  return !input.get<Roles>().isExport();
}

bool paddleWouldFail(const fs::path& file, Format format) {
  return nameContradicts(file, format) ||
         (format == Format::Pir && formatPaddleExpects(file) != format);
}

fs::path fittingName(fs::path file, Format format) {
  if (hasProgramName(file)) file.replace_extension();
  return file += usualExtension(format);
}

void refuseWrongName(const Destination& to) {
  if (!paddleWouldFail(to.program, to.format)) return;
  const Format expected = formatPaddleExpects(to.program);
  const bool converts = to.format == Format::Pbtxt && expected == Format::Protobuf;
  throw UsageError(fmt::format(
      "the result is {}, but Paddle would read {} as {} and fail; write it with -o {}{}",
      describeFormat(to.format), fromPath(to.program), describeFormat(expected),
      fromPath(fittingName(to.program, to.format)), converts ? ", or with --to protobuf" : ""));
}

void refuseWrongPlace(const OutputRequest& request, const Destination& to) {
  std::error_code absent;
  const std::string name = fromPath(to.program);
  if (fs::exists(to.program, absent) && !fs::is_regular_file(to.program, absent)) {
    throw UsageError(fmt::format("cannot write {}: it is not a regular file", name));
  }
  if (!to.isInPlace && isSameFile(to.program, request.input)) {
    throw UsageError(
        fmt::format("{} is the input; to overwrite it, use --in-place", fromPath(request.input)));
  }
  if (programOfWorkFile(to.program)) {
    throw UsageError(fmt::format("cannot write {}: it is in a work folder of fix", name));
  }
}

}  // namespace

fs::path outputFolderOf(const OutputRequest& request) {
  if (goesToStandardOutput(request)) return {};
  if (request.out.empty()) return folderOf(request.input);
  return namesAFolder(request) ? request.out : folderOf(request.out);
}

Destination chooseDestination(const OutputRequest& request, Facts& input) {
  const Format original = input.program.format;
  Destination to{.format = request.format.value_or(original)};
  if (goesToStandardOutput(request)) return to;
  if (request.out.empty()) {
    to.program = request.input;
    to.isInPlace = true;
  } else if (namesAFolder(request)) {
    if (request.input.empty()) {
      throw UsageError(fmt::format("{} is a folder; name a file", fromPath(request.out)));
    }
    to.program = request.out / request.input.filename();
    const bool wasText = original == Format::Pbtxt && to.program.extension() == ".pbtxt";
    if (paddleWouldFail(to.program, to.format) || (wasText && to.format != original)) {
      to.program = fittingName(to.program, to.format);
    }
  } else if (namesAFile(request, input)) {
    to.program = request.out;
    // A name that Paddle reads as a ProgramDesc asks for one.
    if (!request.format && original == Format::Pir && to.program.extension() == ".pdmodel") {
      to.format = Format::Protobuf;
    }
  } else {
    // No function of Paddle's loads text by a prefix.
    if (!request.format && original == Format::Pbtxt) to.format = Format::Protobuf;
    to.program = fs::path(request.out) += usualExtension(to.format);
    to.isPrefix = true;
  }
  refuseWrongPlace(request, to);
  if (!to.isInPlace || to.format != original) refuseWrongName(to);
  return to;
}

}  // namespace proglint
