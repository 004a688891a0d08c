#include "targets/profile.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "support/contains.h"
#include "support/text.h"

namespace proglint {

std::optional<std::string_view> Profile::find(std::string_view fact,
                                              std::string_view subject) const {
  std::string key(fact);
  key.append("\t").append(subject);
  for (std::string_view lines = text_; !lines.empty();) {
    // The first line that starts after the middle, or else the first of all.
    std::size_t start = lines.find('\n', lines.size() / 2) + 1;
    if (start == lines.size()) start = 0;
    const std::string_view line = lines.substr(start, lines.find('\n', start) - start);
    const std::size_t keyEnd = std::min(line.find('\t', line.find('\t') + 1), line.size());
    const int order = line.substr(0, keyEnd).compare(key);
    if (order == 0) return line.substr(std::min(keyEnd + 1, line.size()));
    lines = order > 0 ? lines.substr(0, start)
                      : lines.substr(std::min(start + line.size() + 1, lines.size()));
  }
  return std::nullopt;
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
