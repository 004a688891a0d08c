#include "support/arena.h"

#include <algorithm>

namespace proglint {

void Arena::grow(std::size_t bytes) {
  // From 4 KiB to 4 MiB: few pages for a small program, and few calls for a large one.
  const std::size_t size =
      std::max(bytes, std::size_t{1} << (12 + std::min<std::size_t>(chunks_.size(), 10)));
  chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(size));
  free_ = {chunks_.back().get(), size};
}

}  // namespace proglint
