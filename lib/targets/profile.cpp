#include "targets/profile.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "support/contains.h"
#include "support/sorted_rows.h"
#include "support/text.h"

namespace proglint {

std::optional<std::string_view> Profile::find(std::string_view fact,
                                              std::string_view subject) const {
  if (contains(subject, '\t')) return std::nullopt;
  std::string key(fact);
  key.append("\t").append(subject);
  const auto row = findSortedRow(text_, key);
  return row ? std::optional(row->substr(std::min(key.size() + 1, row->size()))) : std::nullopt;
}

std::vector<std::pair<std::string_view, std::string_view>> Profile::all(
    std::string_view fact) const {
  std::vector<std::pair<std::string_view, std::string_view>> found;
  const std::string start = std::string(fact) + '\t';
  for (std::string_view rows = rowsFrom(text_, start); rows.starts_with(start);) {
    std::string_view row = takeUntil(rows, '\n').substr(start.size());
    const std::string_view subject = takeUntil(row, '\t');
    found.emplace_back(subject, row);
  }
  return found;
}

std::vector<std::string_view> Profile::words(std::string_view fact,
                                             std::string_view subject) const {
  const std::string_view line = find(fact, subject).value_or("");
  return line.empty() ? std::vector<std::string_view>() : split(line, ' ');
}

bool Profile::says(std::string_view fact, std::string_view subject, std::string_view word) const {
  return contains(words(fact, subject), word);
}

int Profile::number(std::string_view fact, std::string_view subject) const {
  std::string_view line = find(fact, subject).value_or("");
  return takeNumber(line).value_or(0);
}

std::optional<int> takeNumber(std::string_view& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

}  // namespace proglint
