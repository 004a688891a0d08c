#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace proglint::testing {

using Words = std::vector<std::string_view>;

/// `head before... -> after... | attributes...`
struct Statement {
  std::string_view line;
  std::string_view head;
  Words before;
  Words after;
  Words attributes;
};

std::vector<Statement> parseStatements(std::string_view notation);

/// What stands before and after the first `separator`; the second is empty if there is none.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator);

/// The comma-separated items of a list, with or without brackets.
Words items(std::string_view list);

enum class Literal : unsigned char { Int, Long, Float, Bool, Text, Block };

/// The kind of a single value, and its text without the marks that told it.
std::pair<Literal, std::string_view> readLiteral(std::string_view word);

}  // namespace proglint::testing
