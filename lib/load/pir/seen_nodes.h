#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <utility>

#include "load/pir/json_tree.h"

namespace proglint {

/// What was worked out from recent nodes. Most of a file's types and attribute lists are repeats.
template <class Result>
class SeenNodes {
 public:
  template <class Compute>
  const Result& get(const JsonNode& node, Compute compute) {
    const void* identity = node.identity();
    auto& [key, result] = entries_[std::hash<const void*>()(identity) % entries_.size()];
    if (identity == nullptr || key != identity) {
      result = compute();
      key = identity;
    }
    return result;
  }

 private:
  std::array<std::pair<const void*, Result>, 509> entries_{};
};

}  // namespace proglint
