#pragma once

#include <cstddef>
#include <string_view>

namespace proglint {

/// Calls `visit` with each word of `text`. Spaces and line breaks separate them.
template <class Visit>
constexpr void forEachWord(std::string_view text, Visit visit) {
  std::size_t start = 0;
  for (std::size_t end = 0; end <= text.size(); ++end) {
    if (end < text.size() && text[end] != ' ' && text[end] != '\n') continue;
    if (end > start) visit(text.substr(start, end - start));
    start = end + 1;
  }
}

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

/// For a table whose rows are a subject and its words: calls `visit` with the subject and each
/// word.
template <class Visit>
constexpr void forEachSubjectWord(std::string_view table, Visit visit) {
  forEachIndentedRow(table, [&](std::string_view row) {
    const std::string_view subject = row.substr(0, row.find_first_of(" \n"));
    forEachWord(row.substr(subject.size()), [&](std::string_view word) { visit(subject, word); });
  });
}

}  // namespace proglint
