#include "load/pir/json_errors.h"

#include <fmt/format.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <cctype>
#include <string>

namespace proglint {
namespace {

std::int64_t lineAt(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

}  // namespace

LoadError truncatedJson(std::string_view text) {
  LoadError error = corruptProgram(
      "truncated", fmt::format("the program is truncated: its JSON ends at byte {}", text.size()),
      "copy or download it again, and compare its size with the original's");
  error.byteOffset = static_cast<std::int64_t>(text.size());
  error.line = lineAt(text, text.empty() ? 0 : text.size() - 1);
  return error;
}

LoadError malformedJson(std::string_view text, std::size_t offset, rapidjson::ParseErrorCode code) {
  // RapidJSON's causes are sentences of their own.
  std::string cause = rapidjson::GetParseError_En(code);
  cause.front() = static_cast<char>(std::tolower(cause.front()));
  cause.pop_back();
  const std::int64_t line = lineAt(text, offset);
  LoadError error =
      corruptProgram("malformed",
                     fmt::format("the program's JSON is malformed at line {}, byte {}: {}", line,
                                 offset + 1, cause),
                     "undo the edit at that place, or export the program again");
  error.byteOffset = static_cast<std::int64_t>(offset + 1);
  error.line = line;
  return error;
}

}  // namespace proglint
