#include "support/arena.h"

#include <algorithm>

namespace proglint {

void Arena::grow(std::size_t bytes) {
  constexpr std::size_t kChunkBytes = std::size_t{64} << 10;
  const std::size_t size = std::max(bytes, kChunkBytes);
  chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(size));
  free_ = {chunks_.back().get(), size};
}

}  // namespace proglint
