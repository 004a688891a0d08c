#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace proglint {

/// Matches two sequences, where `star` stands for any run of elements. Only the latest star ever
/// needs to take more, so the time is at most the product of the lengths.
template <class Pattern, class Text, class Star, class Fits>
bool matchesWithStars(const Pattern& pattern, const Text& text, const Star& star, Fits fits) {
  std::optional<std::size_t> afterStar;
  std::size_t starEnd = 0;
  std::size_t next = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (next < pattern.size() && pattern[next] == star) {
      afterStar = ++next;
      starEnd = at;
    } else if (next < pattern.size() && fits(pattern[next], text[at])) {
      ++next;
      ++at;
    } else if (afterStar) {
      next = *afterStar;
      at = ++starEnd;
    } else {
      return false;
    }
  }
  while (next < pattern.size() && pattern[next] == star) ++next;
  return next == pattern.size();
}

/// `*` stands for any run of characters and `?` for one byte.
bool matchesWildcards(std::string_view pattern, std::string_view text);
bool matchesAnyWildcards(std::span<const std::string> patterns, std::string_view text);

/// The same for an op's type, which matches with or without its PIR dialect.
bool matchesAnyOpType(std::span<const std::string> patterns, std::string_view type);

}  // namespace proglint
