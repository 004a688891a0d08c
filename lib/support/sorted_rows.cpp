#include "support/sorted_rows.h"

#include <algorithm>

namespace proglint {

std::string_view rowsFrom(std::string_view all, std::string_view key) {
  std::size_t passed = 0;
  for (std::string_view rows = all; !rows.empty();) {
    // The row after the middle, or else the first: searching forward is much the faster.
    const std::size_t after = rows.find('\n', rows.size() / 2);
    const std::size_t start = after < rows.size() - 1 ? after + 1 : 0;
    const std::size_t end = std::min(rows.find('\n', start), rows.size());
    if (rows.substr(start, end - start) < key) {
      const std::size_t next = std::min(end + 1, rows.size());
      passed += next;
      rows.remove_prefix(next);
    } else {
      rows = rows.substr(0, start);
    }
  }
  return all.substr(passed);
}

std::optional<std::string_view> findSortedRow(std::string_view rows, std::string_view key) {
  rows = rowsFrom(rows, key);
  const std::string_view row = takeUntil(rows, '\n');
  const bool found = !row.empty() && row.substr(0, row.find('\t', key.size())) == key;
  return found ? std::optional(row) : std::nullopt;
}

std::string_view withoutLegend(std::string_view table) {
  while (table.starts_with('#')) takeUntil(table, '\n');
  return table;
}

std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace proglint
