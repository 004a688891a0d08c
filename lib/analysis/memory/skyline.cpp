#include "analysis/memory/skyline.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <queue>

namespace proglint {
namespace {

constexpr std::uint32_t kNoEntry = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t kLooksPerBufferAndLevel = 32;

/// The buffers still to place, as a tree over their order.
class Unplaced {
 public:
  Unplaced(std::span<const Buffer> buffers, std::span<const std::uint32_t> preference)
      : buffers_(buffers),
        preference_(preference),
        leaves_(std::bit_ceil(buffers.size() + 1)),
        nodes_(2 * leaves_) {
    for (std::uint32_t rank = 0; rank < preference.size(); ++rank)
      nodes_[leaves_ + preference[rank]] = {buffers[preference[rank]].last, rank};
    for (std::size_t node = leaves_ - 1; node > 0; --node) refresh(node);
  }

  /// Removes the most preferred buffer that lives within the steps [from, to).
  std::optional<std::size_t> takeWithin(std::uint32_t from, std::uint32_t to) {
    const auto start = std::ranges::lower_bound(buffers_, from, {}, &Buffer::first);
    const std::uint32_t rank = bestRank(static_cast<std::size_t>(start - buffers_.begin()), to);
    if (rank == kNoEntry) return std::nullopt;
    const std::size_t leaf = leaves_ + preference_[rank];
    nodes_[leaf] = {};
    for (std::size_t above = leaf / 2; above > 0; above /= 2) refresh(above);
    return preference_[rank];
  }

  [[nodiscard]] bool hasLookedTooLong() const {
    return looks_ > kLooksPerBufferAndLevel * leaves_ * (1 + std::countr_zero(leaves_));
  }

 private:
  /// The least of each in a range of buffers.
  struct Node {
    std::uint32_t last = kNoEntry;
    std::uint32_t rank = kNoEntry;
  };

  void refresh(std::size_t node) {
    const Node& left = nodes_[2 * node];
    const Node& right = nodes_[2 * node + 1];
    nodes_[node] = {std::min(left.last, right.last), std::min(left.rank, right.rank)};
  }

  /// Of the buffers from `start` on that end before `to`.
  std::uint32_t bestRank(std::size_t start, std::uint32_t to) {
    std::uint32_t best = kNoEntry;
    for (std::size_t node = leaves_ + start; node > 0;) {
      search(node, to, best);
      node >>= std::countr_one(node);
      if (node > 0) ++node;
    }
    return best;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the tree has at most 33 levels.
  void search(std::size_t node, std::uint32_t to, std::uint32_t& best) {
    ++looks_;
    if (nodes_[node].last >= to || nodes_[node].rank >= best) return;
    if (node >= leaves_) {
      best = nodes_[node].rank;
      return;
    }
    const std::size_t better = nodes_[2 * node].rank == nodes_[node].rank ? 2 * node : 2 * node + 1;
    search(better, to, best);
    search(better ^ 1U, to, best);
  }

  std::span<const Buffer> buffers_;
  std::span<const std::uint32_t> preference_;
  std::size_t leaves_;
  std::vector<Node> nodes_;
  std::size_t looks_ = 0;
};

/// The top of what is placed. A ledge runs from its step to the next ledge's.
class Skyline {
 public:
  struct Ledge {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::int64_t height = 0;
  };

  explicit Skyline(std::uint32_t steps) : heights_{{steps, kWall}} { start(0, 0); }

  Ledge takeLowest() {
    while (true) {
      const auto [height, from] = lowest_.top();
      lowest_.pop();
      const auto ledge = heights_.find(from);
      if (ledge != heights_.end() && ledge->second == height)
        return {from, std::next(ledge)->first, height};
    }
  }

  void put(const Ledge& ledge, const Buffer& buffer) {
    if (ledge.from < buffer.first) lowest_.emplace(ledge.height, ledge.from);
    if (buffer.last + 1 < ledge.to) {
      heights_.emplace(buffer.last + 1, ledge.height);
      lowest_.emplace(ledge.height, buffer.last + 1);
    }
    start(buffer.first, ledge.height + buffer.bytes);
  }

  /// Gives up a ledge on which nothing fits, up to its lower neighbour.
  void fill(const Ledge& ledge) {
    const auto at = heights_.find(ledge.from);
    const std::int64_t left = at == heights_.begin() ? kWall : std::prev(at)->second;
    start(ledge.from, std::min(left, std::next(at)->second));
  }

 private:
  static constexpr std::int64_t kWall = std::numeric_limits<std::int64_t>::max();
  using Entry = std::pair<std::int64_t, std::uint32_t>;

  void start(std::uint32_t step, std::int64_t height) {
    const auto at = heights_.insert_or_assign(step, height).first;
    if (std::next(at)->second == height) heights_.erase(std::next(at));
    if (at != heights_.begin() && std::prev(at)->second == height) {
      heights_.erase(at);
    } else {
      lowest_.emplace(height, step);
    }
  }

  std::map<std::uint32_t, std::int64_t> heights_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> lowest_;
};

}  // namespace

std::optional<Offsets> packSkyline(std::span<const Buffer> buffers,
                                   std::span<const std::uint32_t> preference) {
  if (buffers.empty()) return Offsets();
  Offsets offsets(buffers.size());
  Unplaced unplaced(buffers, preference);
  Skyline skyline(std::ranges::max(buffers, {}, &Buffer::last).last + 1);
  for (std::size_t left = buffers.size(); left > 0;) {
    if (unplaced.hasLookedTooLong()) return std::nullopt;
    const Skyline::Ledge ledge = skyline.takeLowest();
    if (const auto next = unplaced.takeWithin(ledge.from, ledge.to)) {
      offsets[*next] = ledge.height;
      skyline.put(ledge, buffers[*next]);
      --left;
    } else {
      skyline.fill(ledge);
    }
  }
  return offsets;
}

}  // namespace proglint
