#include "analysis/memory/buffer.h"

#include <algorithm>
#include <numeric>

namespace proglint {

std::vector<std::int64_t> bytesAlive(std::span<const Buffer> buffers, std::size_t steps) {
  for (const Buffer& buffer : buffers) steps = std::max<std::size_t>(steps, buffer.last + 1);
  std::vector<std::int64_t> alive(steps + 1);
  for (const Buffer& buffer : buffers) {
    alive[buffer.first] += buffer.bytes;
    alive[buffer.last + 1] -= buffer.bytes;
  }
  alive.pop_back();
  std::partial_sum(alive.begin(), alive.end(), alive.begin());
  return alive;
}

std::int64_t arenaBytes(std::span<const Buffer> buffers, const Offsets& offsets) {
  std::int64_t top = 0;
  for (std::size_t i = 0; i < buffers.size(); ++i)
    top = std::max(top, offsets[i] + buffers[i].bytes);
  return top;
}

}  // namespace proglint
