#include "testing/sketch_syntax.h"

#include <algorithm>

#include "support/contains.h"
#include "support/text.h"

namespace proglint::testing {

std::vector<Statement> parseStatements(std::string_view notation) {
  std::vector<Statement> statements;
  for (const std::string_view line : split(notation, '\n')) {
    Statement statement{line.substr(std::min(line.find_first_not_of(' '), line.size()))};
    Words* part = &statement.before;
    for (const std::string_view word : split(line, ' ')) {
      if (word.empty()) continue;
      if (statement.head.empty()) {
        statement.head = word;
      } else if (word == "->" || word == "|") {
        part = word == "|" ? &statement.attributes : &statement.after;
      } else {
        part->push_back(word);
      }
    }
    if (!statement.head.empty()) statements.push_back(statement);
  }
  return statements;
}

std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const std::size_t at = std::min(text.find(separator), text.size());
  return {text.substr(0, at), text.substr(std::min(at + 1, text.size()))};
}

Words items(std::string_view list) {
  if (list.starts_with('[')) list = list.substr(1, list.size() - 2);
  return list.empty() ? Words() : split(list, ',');
}

std::pair<Literal, std::string_view> readLiteral(std::string_view word) {
  if (word.starts_with('\'')) return {Literal::Text, word.substr(1, word.size() - 2)};
  if (word.starts_with('#')) return {Literal::Block, word.substr(1)};
  if (word.ends_with('L')) return {Literal::Long, word.substr(0, word.size() - 1)};
  if (isOneOf(word, {"true", "false"})) return {Literal::Bool, word};
  return {contains(word, '.') ? Literal::Float : Literal::Int, word};
}

}  // namespace proglint::testing
