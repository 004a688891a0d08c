#include "analysis/memory/planner.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "analysis/memory/eviction_search.h"
#include "analysis/memory/skyline.h"

namespace proglint {
namespace {

/// The arenas to try, as thousandths above the bound. Each gets the same number of steps.
constexpr std::array<std::int64_t, 8> kSlacks{0, 2, 9, 9, 20, 40, 90, 200};
constexpr std::int64_t kStepsPerTry = 5000;
constexpr std::int64_t kStepsPerTryAndBuffer = 20;

Offsets searchOffsets(std::span<const Buffer> buffers, std::int64_t bound) {
  Offsets start = packSkyline(buffers);
  const std::int64_t height = arenaBytes(buffers, start);
  EvictionSearch search(buffers, start);
  for (const std::int64_t slack : kSlacks) {
    const std::int64_t extra = bound / 1000 * slack + bound % 1000 * slack / 1000;
    if (extra >= height - bound) break;
    if (search.fitInto(bound + extra, kStepsPerTry + kStepsPerTryAndBuffer * std::ssize(buffers)))
      return search.offsets();
  }
  return start;
}

/// The buffers that need room, in the order that the searches want.
std::vector<std::uint32_t> planningOrder(std::span<const Buffer> buffers) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].bytes > 0) order.push_back(i);
  }
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return std::tie(buffers[a].first, buffers[b].last, buffers[b].bytes, a) <
           std::tie(buffers[b].first, buffers[a].last, buffers[a].bytes, b);
  });
  return order;
}

}  // namespace

Plan planArena(std::span<const Buffer> buffers, std::int64_t alignment) {
  Plan plan{.offsets = Offsets(buffers.size())};
  const auto order = planningOrder(buffers);
  if (order.empty()) return plan;

  // Counting in units of the sizes' common divisor makes every offset a multiple of it.
  std::vector<Buffer> scaled;
  scaled.reserve(order.size());
  std::int64_t divisor = 0;
  for (const std::uint32_t index : order) {
    Buffer& buffer = scaled.emplace_back(buffers[index]);
    buffer.bytes = (buffer.bytes - 1) / alignment + 1;
    divisor = std::gcd(divisor, buffer.bytes);
  }
  for (Buffer& buffer : scaled) buffer.bytes /= divisor;
  const std::int64_t unit = divisor * alignment;

  const std::int64_t bound = std::ranges::max(bytesAlive(scaled));
  const Offsets offsets = searchOffsets(scaled, bound);
  for (std::size_t i = 0; i < order.size(); ++i) plan.offsets[order[i]] = offsets[i] * unit;
  plan.bytes = arenaBytes(scaled, offsets) * unit;
  plan.lowerBound = bound * unit;
  return plan;
}

}  // namespace proglint
