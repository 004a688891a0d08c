#include "support/suggest.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace proglint {
namespace {

/// Insertions, deletions, substitutions and swaps of neighbours count one each.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> twoBack(to.size() + 1);
  std::vector<std::size_t> previous(to.size() + 1);
  std::vector<std::size_t> current(to.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    twoBack.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t substitution = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      current[j] = std::min({substitution, previous[j] + 1, current[j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        current[j] = std::min(current[j], twoBack[j - 2] + 1);
      }
    }
  }
  return current.back();
}

}  // namespace

std::optional<std::string_view> closestName(std::string_view typed,
                                            std::span<const std::string_view> candidates) {
  constexpr std::size_t kLongestTyped = 200;
  if (typed.size() > kLongestTyped) return std::nullopt;
  std::optional<std::string_view> best;
  std::size_t tooFar = std::clamp<std::size_t>(typed.size() / 3, 1, 3) + 1;
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({typed.size(), candidate.size()});
    if (longer - shorter >= tooFar) continue;
    if (const std::size_t distance = editDistance(typed, candidate); distance < tooFar) {
      tooFar = distance;
      best = candidate;
    }
  }
  return best;
}

std::string didYouMean(std::string_view typed, std::span<const std::string_view> candidates) {
  const auto name = closestName(typed, candidates);
  return name ? "; did you mean `" + std::string(*name) + "`?" : "";
}

}  // namespace proglint
