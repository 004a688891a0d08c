#pragma once

#include <optional>
#include <string_view>

namespace proglint {

/// Searches lines of tab-separated columns, sorted bytewise, for the one whose first columns are
/// `key`. Nothing is parsed or indexed first, so an embedded table costs nothing at start-up.
std::optional<std::string_view> findSortedRow(std::string_view rows, std::string_view key);

/// The same lines, from the first that does not sort before `key`.
std::string_view rowsFrom(std::string_view all, std::string_view key);

/// The rows of a table, without the lines that start with `#` before them.
std::string_view withoutLegend(std::string_view table);

/// Removes the text up to the first `separator` from `text`, and returns it.
std::string_view takeUntil(std::string_view& text, char separator);

}  // namespace proglint
