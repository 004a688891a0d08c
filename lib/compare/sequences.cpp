#include "compare/sequences.h"

#include <algorithm>
#include <unordered_set>

namespace proglint {
namespace {

using KeySpan = std::span<const std::uint64_t>;

/// Myers's search for a shortest edit script, cut off after kMostEdits.
class EditSearch {
 public:
  EditSearch(KeySpan before, KeySpan after) : before_(before), after_(after) {}

  /// Appends the pairs on the path that gets furthest, and returns where that path ends.
  IndexPair run(std::vector<IndexPair>& pairs) {
    const auto [edits, diagonal] = advance();
    const std::int64_t end = reach(edits, diagonal);
    const auto first = std::ssize(pairs);
    for (std::int64_t step = edits, on = diagonal; step >= 0; --step) {
      const auto [start, from] = entry(step, on);
      for (std::int64_t x = reach(step, on) - 1; x >= start; --x) pairs.push_back(point(x, on));
      on = from;
    }
    std::reverse(pairs.begin() + first, pairs.end());
    return point(end, diagonal);
  }

 private:
  static constexpr std::int64_t kMostEdits = 128;
  static constexpr std::int64_t kUnreached = -2;

  static IndexPair point(std::int64_t x, std::int64_t diagonal) {
    return {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(x - diagonal)};
  }

  /// How far into `before_` a path of that many edits gets on a diagonal x - y.
  [[nodiscard]] std::int64_t reach(std::int64_t edits, std::int64_t diagonal) const {
    if (diagonal < -edits || diagonal > edits) return kUnreached;
    return reach_[edits * (edits + 1) / 2 + (diagonal + edits) / 2];
  }

  /// Where the path enters a diagonal with its last edit, and the diagonal that it comes from.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> entry(std::int64_t edits,
                                                            std::int64_t diagonal) const {
    if (edits == 0) return {0, 0};
    std::int64_t byInsertion = reach(edits - 1, diagonal + 1);
    std::int64_t byDeletion = reach(edits - 1, diagonal - 1) + 1;
    if (byInsertion - diagonal > std::ssize(after_)) byInsertion = kUnreached;
    if (byDeletion < 0 || byDeletion > std::ssize(before_)) byDeletion = kUnreached;
    return byInsertion >= byDeletion ? std::pair(byInsertion, diagonal + 1)
                                     : std::pair(byDeletion, diagonal - 1);
  }

  /// The number of edits and the diagonal of the best path.
  std::pair<std::int64_t, std::int64_t> advance() {
    std::pair<std::int64_t, std::int64_t> best;
    std::int64_t furthest = -1;
    for (std::int64_t edits = 0; edits <= kMostEdits; ++edits) {
      for (std::int64_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
        std::int64_t x = entry(edits, diagonal).first;
        while (x >= 0 && x < std::ssize(before_) && x - diagonal < std::ssize(after_) &&
               before_[x] == after_[x - diagonal]) {
          ++x;
        }
        reach_.push_back(x);
        if (x < 0 || 2 * x - diagonal <= furthest) continue;
        furthest = 2 * x - diagonal;
        best = {edits, diagonal};
        if (furthest == std::ssize(before_) + std::ssize(after_)) return best;
      }
    }
    return best;
  }

  KeySpan before_;
  KeySpan after_;
  std::vector<std::int64_t> reach_;
};

/// The keys that the other side has too; the rest would only use up edits.
struct SharedKeys {
  SharedKeys(KeySpan own, KeySpan other) {
    const std::unordered_set<std::uint64_t> present(other.begin(), other.end());
    for (std::uint32_t position = 0; position < own.size(); ++position) {
      if (!present.contains(own[position])) continue;
      keys.push_back(own[position]);
      positions.push_back(position);
    }
  }

  std::vector<std::uint64_t> keys;
  std::vector<std::uint32_t> positions;
};

}  // namespace

std::vector<IndexPair> commonSubsequence(KeySpan before, KeySpan after) {
  const SharedKeys older(before, after);
  const SharedKeys newer(after, before);
  std::vector<IndexPair> all;
  std::vector<IndexPair> stretch;
  for (std::size_t x = 0, y = 0; x < older.keys.size() && y < newer.keys.size();) {
    stretch.clear();
    const IndexPair end =
        EditSearch(KeySpan(older.keys).subspan(x), KeySpan(newer.keys).subspan(y)).run(stretch);
    for (const auto& [one, other] : stretch) {
      all.emplace_back(older.positions[x + one], newer.positions[y + other]);
    }
    x += end.first;
    y += end.second;
  }
  return all;
}

std::vector<IndexPair> longestRisingRun(std::span<const IndexPair> pairs) {
  // For each length, the pair with the lowest end that a run of that length can have.
  std::vector<std::uint32_t> ends;
  std::vector<std::uint32_t> previous(pairs.size());
  const auto valueAt = [&](std::uint32_t index) { return pairs[index].second; };
  for (std::uint32_t index = 0; index < pairs.size(); ++index) {
    const auto place = ends.empty() || valueAt(ends.back()) < valueAt(index)
                           ? ends.end()
                           : std::ranges::lower_bound(ends, valueAt(index), {}, valueAt);
    if (place != ends.begin()) previous[index] = *(place - 1);
    if (place == ends.end()) {
      ends.push_back(index);
    } else {
      *place = index;
    }
  }
  std::vector<IndexPair> run(ends.size());
  std::uint32_t index = ends.empty() ? 0 : ends.back();
  for (auto slot = run.rbegin(); slot != run.rend(); ++slot, index = previous[index]) {
    *slot = pairs[index];
  }
  return run;
}

}  // namespace proglint
