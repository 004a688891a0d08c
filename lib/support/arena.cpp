#include "support/arena.h"

#include <algorithm>

namespace proglint {

void Arena::grow(std::size_t bytes) {
  // From 64 KiB to 4 MiB: few calls for a large program, and pages that stay unused cost nothing.
  const std::size_t size =
      std::max(bytes, std::size_t{1} << (16 + std::min<std::size_t>(chunks_.size(), 6)));
  chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(size));
  free_ = {chunks_.back().get(), size};
}

}  // namespace proglint
