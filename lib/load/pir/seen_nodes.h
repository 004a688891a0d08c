#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "load/pir/json_tree.h"

namespace proglint {

/// What was worked out from recent nodes. Most of a file's types and attribute lists are repeats.
template <class Result>
class SeenNodes {
 public:
  explicit SeenNodes(std::size_t fileBytes)
      : entries_(std::bit_ceil(std::clamp<std::size_t>(fileBytes / 512, 1, 512))) {}

  template <class Compute>
  const Result& get(const JsonNode& node, Compute compute) {
    const void* identity = node.identity();
    const std::size_t position = reinterpret_cast<std::uintptr_t>(identity) / sizeof(JsonNode);
    auto& [key, result] = entries_[position & (entries_.size() - 1)];
    if (identity == nullptr || key != identity) {
      result = compute();
      key = identity;
    }
    return result;
  }

 private:
  std::vector<std::pair<const void*, Result>> entries_;
};

}  // namespace proglint
