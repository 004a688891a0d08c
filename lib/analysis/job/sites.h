#pragma once

#include <string_view>
#include <unordered_set>

#include "analysis/job/call.h"
#include "support/arena.h"

namespace proglint::job {

/// Copies what a Site needs of an op. Text that many ops have is kept once.
class Sites {
 public:
  explicit Sites(Arena& into) : arena(into) {}

  Site of(const Op& op);

  Arena& arena;

 private:
  std::string_view keepOnce(std::string_view text);

  std::unordered_set<std::string_view> texts_;
};

}  // namespace proglint::job
