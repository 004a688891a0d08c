#pragma once

#include <optional>
#include <string_view>

namespace proglint {

/// Searches lines of tab-separated columns, sorted bytewise, for the one whose first columns are
/// `key`. Nothing is parsed or indexed first, so an embedded table costs nothing at start-up.
std::optional<std::string_view> findSortedRow(std::string_view rows, std::string_view key);

}  // namespace proglint
