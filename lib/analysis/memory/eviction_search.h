#pragma once

#include <queue>
#include <vector>

#include "analysis/memory/overlap_index.h"

namespace proglint {

/// Squeezes a plan into a smaller arena. Buffers that stick out are put back inside, the largest
/// first, each where it evicts the least; the evicted wait their turn. Every eviction makes a
/// buffer dearer to evict again, which is what ends cycles. The work goes only where the plan is
/// too high. The buffers must be sorted by `first`.
class EvictionSearch {
 public:
  EvictionSearch(std::span<const Buffer> buffers, Offsets start);

  /// Whether all buffers were placed below `capacity`, which must be at least the peak, within
  /// `steps`. A step is one look at a buffer. Another call goes on from where this one stopped.
  bool fitInto(std::int64_t capacity, std::int64_t steps);

  /// A valid plan after `fitInto` has succeeded.
  [[nodiscard]] const Offsets& offsets() const { return offsets_; }

 private:
  /// From this offset on, the buffer being placed starts or ceases to collide with another.
  struct Edge {
    std::int64_t offset = 0;
    std::int64_t costChange = 0;
  };

  void evict(std::uint32_t index);
  std::int64_t place(std::uint32_t index, std::int64_t capacity);
  std::int64_t cheapestOffset(std::int64_t highest);

  std::span<const Buffer> buffers_;
  OverlapIndex index_;
  Offsets offsets_;
  std::vector<std::int64_t> costs_;
  std::priority_queue<std::pair<std::int64_t, std::uint32_t>> waiting_;
  std::vector<Edge> edges_;
};

}  // namespace proglint
