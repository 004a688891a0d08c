#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// Tries a program at one size after another, for a time that is bounded whatever its length.
class SizeTrials {
 public:
  /// Thrown by `work` when that time is spent.
  struct Exhausted : std::exception {};

  explicit SizeTrials(Facts& facts);

  /// Whether no op is known to fail.
  bool work(const ShapeBindings& bindings);

 private:
  Facts& facts_;
  std::size_t left_;
};

using SizeTest = std::function<bool(std::int64_t)>;

/// The working size next to where sizes start to fail, between `working` and `failing`, in steps of
/// `step`.
std::int64_t edgeBetween(std::int64_t working, std::int64_t failing, const SizeTest& works,
                         std::int64_t step = 1);

/// The least power of two whose multiples work around `size` and further up; 0 if there is none.
std::int64_t strideAround(std::int64_t size, const SizeTest& works);

/// Sizes that models are commonly made for, in rising order.
std::vector<std::int64_t> commonSizes();

/// "batch", "height", "width" or, where that is not clear, "dimension 1".
std::string axisName(const Type& input, std::size_t axis);

}  // namespace proglint
