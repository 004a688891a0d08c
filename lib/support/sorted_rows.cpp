#include "support/sorted_rows.h"

#include <algorithm>

namespace proglint {

std::optional<std::string_view> findSortedRow(std::string_view rows, std::string_view key) {
  while (!rows.empty()) {
    // The row after the middle, or else the first: searching forward is much the faster.
    const std::size_t after = rows.find('\n', rows.size() / 2);
    const std::size_t start = after < rows.size() - 1 ? after + 1 : 0;
    const std::size_t end = std::min(rows.find('\n', start), rows.size());
    const std::string_view row = rows.substr(start, end - start);
    const std::string_view rowKey = row.substr(0, row.find('\t', key.size()));
    if (rowKey == key) return row;
    rows = rowKey < key ? rows.substr(std::min(end + 1, rows.size())) : rows.substr(0, start);
  }
  return std::nullopt;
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
