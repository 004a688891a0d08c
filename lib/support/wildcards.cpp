#include "support/wildcards.h"

#include <algorithm>

namespace proglint {

bool matchesWildcards(std::string_view pattern, std::string_view text) {
  return matchesWithStars(pattern, text, '*',
                          [](char wanted, char found) { return wanted == '?' || wanted == found; });
}

bool matchesAnyWildcards(std::span<const std::string> patterns, std::string_view text) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return matchesWildcards(pattern, text); });
}

bool matchesAnyOpType(std::span<const std::string> patterns, std::string_view type) {
  return matchesAnyWildcards(patterns, type) ||
         matchesAnyWildcards(patterns, type.substr(type.find('.') + 1));
}

}  // namespace proglint
