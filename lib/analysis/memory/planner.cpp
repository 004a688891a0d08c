#include "analysis/memory/planner.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numeric>
#include <tuple>

#include "analysis/memory/eviction_search.h"
#include "analysis/memory/skyline.h"

namespace proglint {
namespace {

/// The arenas to squeeze into, as thousandths above the bound. Each gets the same number of steps.
constexpr std::array<std::int64_t, 7> kSlacks{0, 0, 3, 9, 25, 50, 95};
constexpr std::int64_t kStepsPerTry = 4000;
constexpr std::int64_t kStepsPerTryAndBuffer = 10;

/// The most bytes alive at any step of each buffer's life. The buffers are sorted by `first`.
std::vector<std::int64_t> crowding(std::span<const Buffer> buffers,
                                   std::span<const std::int64_t> alive) {
  std::vector<std::int64_t> most(buffers.size());
  // The steps, from the latest down to the present one, that are higher than all before them.
  std::vector<std::size_t> records;
  std::size_t step = alive.size();
  for (std::size_t i = buffers.size(); i-- > 0;) {
    while (step > buffers[i].first) {
      --step;
      while (!records.empty() && alive[records.back()] <= alive[step]) records.pop_back();
      records.push_back(step);
    }
    most[i] = alive[*std::ranges::lower_bound(records, buffers[i].last, std::greater())];
  }
  return most;
}

/// Tries one way after another, keeps the lowest plan, and stops at the bound.
class PlanSearch {
 public:
  explicit PlanSearch(std::span<const Buffer> buffers)
      : buffers_(buffers), alive_(bytesAlive(buffers)), bound_(std::ranges::max(alive_)) {
    packPreferring([](std::size_t) { return 0; });
    if (height_ == bound_) return;
    const auto crowd = crowding(buffers, alive_);
    const auto length = [&](std::size_t i) { return buffers[i].last - buffers[i].first; };
    packPreferring([&](std::size_t i) { return std::pair(crowd[i], length(i)); });
    packPreferring([&](std::size_t i) { return std::pair(crowd[i], buffers[i].last); });
    packPreferring([&](std::size_t i) { return std::pair(buffers[i].bytes, length(i)); });
    packPreferring(length);
    squeeze();
    // What the squeeze left hanging from the ceiling comes down.
    packPreferring([&](std::size_t i) { return -best_[i]; });
  }

  [[nodiscard]] const Offsets& best() const { return best_; }
  [[nodiscard]] std::int64_t bound() const { return bound_; }

 private:
  /// Buffers with a greater key lie lower, and then the earlier ones.
  template <class Key>
  void packPreferring(const Key& key) {
    if (height_ == bound_) return;
    std::vector<std::uint32_t> preference(buffers_.size());
    std::iota(preference.begin(), preference.end(), 0);
    std::ranges::sort(preference, std::greater(),
                      [&](std::uint32_t i) { return std::pair(key(i), ~i); });
    if (const auto offsets = packSkyline(buffers_, preference)) consider(*offsets);
  }

  void squeeze() {
    if (height_ == bound_) return;
    EvictionSearch search(buffers_, best_);
    const std::int64_t steps = kStepsPerTry + kStepsPerTryAndBuffer * std::ssize(buffers_);
    for (const std::int64_t slack : kSlacks) {
      const std::int64_t extra = bound_ / 1000 * slack + bound_ % 1000 * slack / 1000;
      if (extra >= height_ - bound_) return;
      if (search.fitInto(bound_ + extra, steps)) consider(search.offsets());
    }
  }

  void consider(const Offsets& offsets) {
    const std::int64_t height = arenaBytes(buffers_, offsets);
    if (height >= height_) return;
    best_ = offsets;
    height_ = height;
  }

  std::span<const Buffer> buffers_;
  std::vector<std::int64_t> alive_;
  std::int64_t bound_;
  Offsets best_;
  std::int64_t height_ = std::numeric_limits<std::int64_t>::max();
};

/// The buffers that need room, from the one freed last to the one freed first, and then the
/// longest first. In training that is nearly the order in which lifetimes nest.
std::vector<std::uint32_t> planningOrder(std::span<const Buffer> buffers) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].bytes > 0) order.push_back(i);
  }
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return std::tie(buffers[b].last, buffers[a].first, buffers[b].bytes, a) <
           std::tie(buffers[a].last, buffers[b].first, buffers[a].bytes, b);
  });
  return order;
}

}  // namespace

Plan planArena(std::span<const Buffer> buffers, std::int64_t alignment) {
  Plan plan{.offsets = Offsets(buffers.size())};
  const auto order = planningOrder(buffers);
  if (order.empty()) return plan;

  // Time runs backwards for the search, which wants its buffers sorted by their first step.
  const std::uint32_t end = buffers[order.front()].last;
  // Counting in units of the sizes' common divisor makes every offset a multiple of it.
  std::vector<Buffer> scaled;
  scaled.reserve(order.size());
  std::int64_t divisor = 0;
  for (const std::uint32_t index : order) {
    const Buffer& buffer = buffers[index];
    scaled.push_back({end - buffer.last, end - buffer.first, (buffer.bytes - 1) / alignment + 1});
    divisor = std::gcd(divisor, scaled.back().bytes);
  }
  for (Buffer& buffer : scaled) buffer.bytes /= divisor;
  const std::int64_t unit = divisor * alignment;

  const PlanSearch search(scaled);
  const Offsets& offsets = search.best();
  for (std::size_t i = 0; i < order.size(); ++i) plan.offsets[order[i]] = offsets[i] * unit;
  plan.bytes = arenaBytes(scaled, offsets) * unit;
  plan.lowerBound = search.bound() * unit;
  return plan;
}

}  // namespace proglint
