#include "load/desc/damage.h"

#include <fmt/format.h>

#include "load/desc/wire.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::string_view kBinaryCopyHelp =
    "the damage cannot be undone, so copy the original again in binary mode; in Git, mark it "
    "`binary` in .gitattributes";

/// Whether the field at `position` is one of the program's own, which no message encloses.
bool isTopLevelField(std::string_view file, const char* position) {
  try {
    WireReader reader(file);
    while (reader.next() != 0) reader.skip();
  } catch (const WireError& error) {
    return error.position == position;
  }
  return false;
}

LoadError diagnoseDamage(std::string_view file, const WireError& error, std::int64_t offset) {
  const std::string_view opening = file.substr(0, 32);
  if (withoutByteOrderMark(file).starts_with('\r')) {
    return corruptProgram("line-endings",
                          "the program was copied as text: its LF bytes became CR LF, from byte 0",
                          std::string(kBinaryCopyHelp));
  }
  // The top block's parent index is -1: bytes of 0xFF, which UTF-8 does not allow.
  if (withoutByteOrderMark(file).size() != file.size() ||
      hasSubstring(opening, "\xEF\xBF\xBD\xEF\xBF\xBD") ||
      hasSubstring(opening, "\xC3\xBF\xC3\xBF") || hasSubstring(opening, "\x08 \x10")) {
    return corruptProgram("saved-as-text",
                          fmt::format("the program was saved again as UTF-8 text, which replaced "
                                      "some of its bytes; it breaks at byte {}",
                                      offset),
                          std::string(kBinaryCopyHelp));
  }
  if (error.runsPastEnd && isTopLevelField(file, error.position)) {
    return corruptProgram("truncated",
                          fmt::format("the program is truncated: the file ends at byte {}, inside "
                                      "the part that starts at byte {}",
                                      file.size(), offset),
                          "copy or download it again, and compare its size with the original's");
  }
  return corruptProgram("malformed", fmt::format("the program is malformed at byte {}", offset),
                        "compare its checksum with the original's, or export it again");
}

}  // namespace

LoadError explainDamage(std::string_view file, const WireError& error) {
  const std::int64_t offset = error.position - file.data();
  LoadError explained = diagnoseDamage(file, error, offset);
  explained.byteOffset =
      explained.reason == "truncated" ? static_cast<std::int64_t>(file.size()) : offset;
  return explained;
}

}  // namespace proglint
