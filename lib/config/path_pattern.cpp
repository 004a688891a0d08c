#include "config/path_pattern.h"

#include <algorithm>

#include "support/text.h"
#include "support/wildcards.h"

namespace proglint {

PathPattern::PathPattern(std::string text) {
  std::ranges::replace(text, '\\', '/');
  if (text.ends_with('/')) text.pop_back();
  if (text.find('/') == std::string::npos) parts_.emplace_back("**");
  for (const std::string_view part : split(text, '/')) {
    if (!part.empty() && part != ".") parts_.emplace_back(part);
  }
  parts_.emplace_back("**");
}

bool PathPattern::matches(std::string_view path) const {
  return matchesWithStars(parts_, split(path, '/'), std::string_view("**"), matchesWildcards);
}

std::string PathPattern::fixedStart() const {
  std::string start;
  for (const std::string& part : parts_) {
    if (part.find_first_of("*?") != std::string::npos) break;
    start += (start.empty() ? "" : "/") + part;
  }
  return start;
}

bool matchesAnyPattern(std::span<const PathPattern> patterns, std::string_view path) {
  return std::ranges::any_of(patterns,
                             [&](const PathPattern& pattern) { return pattern.matches(path); });
}

}  // namespace proglint
