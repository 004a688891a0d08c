#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

namespace proglint {

void appendPrintable(std::string& out, std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    out += text;
    return;
  }
  // fmt's debug form also quotes the text, and escapes the quotes and backslashes in it.
  const std::string quoted = fmt::format("{:?}", text);
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '\\' || quoted[i + 1] == '"')) ++i;
    out += quoted[i];
  }
}

std::string printable(std::string_view text) {
  std::string out;
  appendPrintable(out, text);
  return out;
}

void appendWrapped(std::string& out, std::string_view text, std::size_t indent) {
  std::size_t column = out.size() - (out.rfind('\n') + 1);
  bool first = true;
  const std::string safe = printable(text);
  for (const std::string_view word : split(safe, ' ')) {
    if (!first && column + 1 + word.size() > kTerminalWidth) {
      out += '\n';
      out.append(indent, ' ');
      column = indent;
    } else if (!first) {
      out += ' ';
      ++column;
    }
    out += word;
    column += word.size();
    first = false;
  }
  out += '\n';
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string formatBytes(std::int64_t bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; size >= 1024 || size <= -1024; ++unit) size /= 1024;
  std::string number = fmt::format("{:.1f}", size);
  if (number.ends_with(".0")) number.resize(number.size() - 2);
  return fmt::format("{} {}", number, kUnits.at(unit));
}

std::string quotedList(std::span<const std::string_view> names, std::size_t shown) {
  std::string out;
  const std::size_t named = std::min(names.size(), shown);
  for (std::size_t i = 0; i < named; ++i) {
    if (i > 0) out += i + 1 == names.size() ? " and " : ", ";
    fmt::format_to(std::back_inserter(out), "`{}`", names[i]);
  }
  if (named < names.size()) out += fmt::format(" and {} more", names.size() - named);
  return out;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(8);
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

}  // namespace proglint
