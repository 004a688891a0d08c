#pragma once

#include <cstddef>
#include <string_view>

namespace proglint {

/// The row that `text` starts with: one line, and the indented lines below it.
constexpr std::string_view firstIndentedRow(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && (text[end] != '\n' || text.substr(end + 1).starts_with(' '))) ++end;
  return text.substr(0, end);
}

/// Calls `visit` with each such row of `table`, except those that are empty or start with `#`.
template <class Visit>
constexpr void forEachIndentedRow(std::string_view table, Visit visit) {
  for (std::size_t start = 0; start < table.size();) {
    const std::string_view row = firstIndentedRow(table.substr(start));
    if (!row.empty() && !row.starts_with('#')) visit(row);
    start += row.size() + 1;
  }
}

}  // namespace proglint
