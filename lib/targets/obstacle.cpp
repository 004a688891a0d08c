#include "targets/obstacle.h"

#include <algorithm>

namespace proglint {

bool anyFatal(const Obstacles& obstacles) {
  return std::ranges::any_of(obstacles, &Obstacle::fatal);
}

void ObstacleTally::add(const Op& op, std::string reason, bool fatal) {
  const auto [entry, isNew] = positions_.try_emplace({op.typeIndex, reason}, obstacles_.size());
  if (isNew) {
    obstacles_.push_back({.reason = std::move(reason), .op = op.id, .fatal = fatal});
  } else {
    ++obstacles_[entry->second].count;
  }
}

}  // namespace proglint
