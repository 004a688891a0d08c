#pragma once

#include <vector>

#include "analysis/memory/buffer.h"

namespace proglint {

/// Finds the buffers that are alive together with another, without storing the pairs, of which
/// there can be n². The buffers must be sorted by `first`.
class OverlapIndex {
 public:
  explicit OverlapIndex(std::span<const Buffer> buffers);

  /// Without `index` itself. Valid until the next call.
  std::span<const std::uint32_t> overlapping(std::uint32_t index);

 private:
  std::span<const Buffer> buffers_;
  /// A tree over the buffers that holds the step after the latest end in each range.
  std::size_t leaves_;
  std::vector<std::uint32_t> ends_;
  std::vector<std::uint32_t> found_;
};

}  // namespace proglint
