#include "analysis/memory/eviction_search.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace proglint {
namespace {

constexpr std::int64_t kEvicted = -1;
/// What placing a buffer costs besides the looks at its neighbours.
constexpr std::int64_t kStepsPerPlacement = 4;

}  // namespace

EvictionSearch::EvictionSearch(std::span<const Buffer> buffers, Offsets start)
    : buffers_(buffers), index_(buffers), offsets_(std::move(start)), costs_(buffers.size(), 1) {}

bool EvictionSearch::fitInto(std::int64_t capacity, std::int64_t steps) {
  for (std::uint32_t i = 0; i < buffers_.size(); ++i) {
    if (offsets_[i] != kEvicted && offsets_[i] + buffers_[i].bytes > capacity) evict(i);
  }
  while (!waiting_.empty() && steps > 0) {
    const std::uint32_t next = waiting_.top().second;
    waiting_.pop();
    steps -= place(next, capacity);
  }
  return waiting_.empty();
}

void EvictionSearch::evict(std::uint32_t index) {
  offsets_[index] = kEvicted;
  ++costs_[index];
  waiting_.emplace(buffers_[index].bytes, index);
}

std::int64_t EvictionSearch::place(std::uint32_t index, std::int64_t capacity) {
  const std::int64_t bytes = buffers_[index].bytes;
  const auto neighbours = index_.overlapping(index);
  edges_.clear();
  for (const std::uint32_t other : neighbours) {
    if (offsets_[other] == kEvicted) continue;
    edges_.push_back({offsets_[other] - bytes + 1, costs_[other]});
    edges_.push_back({offsets_[other] + buffers_[other].bytes, -costs_[other]});
  }
  const std::int64_t offset = offsets_[index] = cheapestOffset(capacity - bytes);
  for (const std::uint32_t other : neighbours) {
    const std::int64_t at = offsets_[other];
    if (at != kEvicted && at < offset + bytes && offset < at + buffers_[other].bytes) evict(other);
  }
  return kStepsPerPlacement + std::ssize(neighbours);
}

std::int64_t EvictionSearch::cheapestOffset(std::int64_t highest) {
  edges_.push_back({highest + 1, 0});
  std::ranges::sort(edges_, {}, &Edge::offset);
  std::int64_t best = 0;
  std::int64_t bestCost = std::numeric_limits<std::int64_t>::max();
  std::int64_t from = 0;
  std::int64_t cost = 0;
  for (const Edge& edge : edges_) {
    if (from > highest) break;
    if (edge.offset > from) {
      if (cost < bestCost) {
        bestCost = cost;
        // The end of the range that is nearer to a wall leaves the middle in one piece.
        const std::int64_t to = edge.offset - 1;
        best = from <= highest - to ? from : to;
      }
      from = edge.offset;
    }
    cost += edge.costChange;
  }
  return best;
}

}  // namespace proglint
