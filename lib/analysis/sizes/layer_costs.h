#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/shapes/shapes.h"

namespace proglint {

struct LayerCost {
  /// See layerOf. Where the file has no layers, the parameters' common name: `conv2d_3`.
  std::string layer;
  /// The elements of those that its ops are the first to read.
  std::int64_t parameters = 0;
  /// Two for each multiplication in a convolution or a matrix product. Nothing if a size is
  /// unknown, or how often the op runs.
  std::optional<std::int64_t> flops = 0;

  void add(const LayerCost& other);
};

/// In the order of their first ops; without the layers that cost nothing.
std::vector<LayerCost> layerCosts(Facts& facts, const Shapes& shapes);

}  // namespace proglint
