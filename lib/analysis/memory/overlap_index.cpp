#include "analysis/memory/overlap_index.h"

#include <algorithm>
#include <bit>

namespace proglint {

OverlapIndex::OverlapIndex(std::span<const Buffer> buffers)
    : buffers_(buffers), leaves_(std::bit_ceil(buffers.size() + 1)), ends_(2 * leaves_) {
  for (std::size_t i = 0; i < buffers.size(); ++i) ends_[leaves_ + i] = buffers[i].last + 1;
  for (std::size_t node = leaves_ - 1; node > 0; --node)
    ends_[node] = std::max(ends_[2 * node], ends_[2 * node + 1]);
}

std::span<const std::uint32_t> OverlapIndex::overlapping(std::uint32_t index) {
  const Buffer& own = buffers_[index];
  found_.clear();
  // Earlier buffers, right to left: up while this is a left child, then over to the left.
  for (std::size_t node = leaves_ + index; (node >>= std::countr_zero(node)) > 1;) {
    --node;
    while (node < leaves_ && ends_[node] > own.first) node = 2 * node + 1;
    if (ends_[node] > own.first) found_.push_back(static_cast<std::uint32_t>(node - leaves_));
  }
  for (std::uint32_t later = index + 1;
       later < buffers_.size() && buffers_[later].first <= own.last; ++later) {
    found_.push_back(later);
  }
  return found_;
}

}  // namespace proglint
