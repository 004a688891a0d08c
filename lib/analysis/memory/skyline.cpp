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

constexpr std::uint32_t kNoStep = std::numeric_limits<std::uint32_t>::max();

/// The buffers still to place: a tree over their order that holds each range's earliest end.
class Unplaced {
 public:
  explicit Unplaced(std::span<const Buffer> buffers)
      : buffers_(buffers), leaves_(std::bit_ceil(buffers.size() + 1)), ends_(2 * leaves_, kNoStep) {
    for (std::size_t i = 0; i < buffers.size(); ++i) ends_[leaves_ + i] = buffers[i].last;
    for (std::size_t node = leaves_ - 1; node > 0; --node) refresh(node);
  }

  /// Removes the first buffer that lives within the steps [from, to).
  std::optional<std::size_t> takeWithin(std::uint32_t from, std::uint32_t to) {
    const auto start = std::ranges::lower_bound(buffers_, from, {}, &Buffer::first);
    std::size_t node = leaves_ + static_cast<std::size_t>(start - buffers_.begin());
    while (ends_[node] >= to) {
      node >>= std::countr_one(node);
      if (node == 0) return std::nullopt;
      ++node;
    }
    while (node < leaves_) node = ends_[2 * node] < to ? 2 * node : 2 * node + 1;
    ends_[node] = kNoStep;
    for (std::size_t above = node / 2; above > 0; above /= 2) refresh(above);
    return node - leaves_;
  }

 private:
  void refresh(std::size_t node) { ends_[node] = std::min(ends_[2 * node], ends_[2 * node + 1]); }

  std::span<const Buffer> buffers_;
  std::size_t leaves_;
  std::vector<std::uint32_t> ends_;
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
    if (buffer.last + 1 < ledge.to) start(buffer.last + 1, ledge.height);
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

Offsets packSkyline(std::span<const Buffer> buffers) {
  if (buffers.empty()) return {};
  Offsets offsets(buffers.size());
  Unplaced unplaced(buffers);
  Skyline skyline(std::ranges::max(buffers, {}, &Buffer::last).last + 1);
  for (std::size_t left = buffers.size(); left > 0;) {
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
