#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "ir/program.h"

namespace proglint {

/// One reason why a target would not take a program.
struct Obstacle {
  /// Follows the op's type, if there is an op: "has no attribute `beta`".
  std::string reason;
  /// The first op that it applies to; none if it is about the file or a variable.
  OpId op;
  VarId variable;
  /// How many ops or variables it applies to.
  std::size_t count = 1;
  /// False if the target takes the program all the same.
  bool fatal = true;
};

/// In program order.
using Obstacles = std::vector<Obstacle>;

bool anyFatal(const Obstacles& obstacles);

/// Counts the ops of one type that fail for one reason as one obstacle.
class ObstacleTally {
 public:
  /// Ops must come in program order.
  void add(const Op& op, std::string reason, bool fatal = true);
  Obstacles take() && { return std::move(obstacles_); }

 private:
  Obstacles obstacles_;
  std::map<std::pair<std::uint32_t, std::string>, std::size_t> positions_;
};

}  // namespace proglint
