#include "targets/op_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "ops/traits.h"
#include "support/files.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

constexpr std::size_t kMostOpListBytes = std::size_t{1} << 20U;

std::string_view opOnLine(std::string_view line) {
  constexpr std::string_view kBlanks = " \t\r";
  line = line.substr(0, line.find('#'));
  line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
  return line.substr(std::min(line.find_first_not_of(kBlanks), line.size()));
}

bool isOpName(std::string_view text) {
  return std::ranges::all_of(
      text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; });
}

}  // namespace

Target readOpList(std::string_view path) {
  const std::string content = readFile(toPath(path), kMostOpListBytes + 1);
  if (content.size() > kMostOpListBytes) {
    throw UsageError(
        fmt::format("{}: a list of ops may have at most {}", path, formatBytes(kMostOpListBytes)));
  }
  std::set<std::string_view> ops;
  std::size_t number = 0;
  for (const std::string_view line : split(withoutByteOrderMark(content), '\n')) {
    ++number;
    const std::string_view op = opOnLine(line);
    if (!isOpName(op)) {
      throw UsageError(fmt::format(
          "{}, line {}: not an op type; a list of ops is UTF-8 text with one type a line", path,
          number));
    }
    if (!op.empty()) ops.insert(op);
  }
  if (ops.empty()) throw UsageError(fmt::format("{}: the list of ops is empty", path));

  auto text = std::make_shared<std::string>("about\tformats\tprogram-desc pir\n");
  for (const std::string_view op : ops) text->append("op\t").append(op).append("\n");
  return {.label = std::string(path), .profile = Profile(*text), .ownText = text};
}

bool opListAllows(const Target& list, const Op& op) {
  return op.is(Trait::Named, Trait::Builtin, Trait::Yield) || list.profile.find("op", op.type) ||
         list.profile.find("op", op.name);
}

}  // namespace proglint
