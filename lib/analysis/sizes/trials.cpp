#include "analysis/sizes/trials.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "analysis/sizes/faults.h"

namespace proglint {

SizeTrials::SizeTrials(Facts& facts) : facts_(facts) {
  constexpr std::size_t kMostOpsVisited = 2'000'000;
  constexpr std::size_t kMostTrials = 2'000;
  const std::size_t size = facts.program.ops.size() + facts.program.variables.size() / 4;
  left_ = std::min(kMostOpsVisited / (size + 1), kMostTrials);
}

bool SizeTrials::work(const ShapeBindings& bindings) {
  if (left_ == 0) throw Exhausted();
  --left_;
  return !faultAt(facts_, bindings);
}

std::int64_t edgeBetween(std::int64_t working, std::int64_t failing, const SizeTest& works,
                         std::int64_t step) {
  while (std::abs(failing - working) >= 2 * step) {
    const std::int64_t middle = working + (failing - working) / step / 2 * step;
    (works(middle) ? working : failing) = middle;
  }
  return working;
}

std::int64_t strideAround(std::int64_t size, const SizeTest& works) {
  constexpr std::int64_t kLargestStride = 128;
  for (std::int64_t stride = 2; stride <= kLargestStride; stride *= 2) {
    const std::int64_t above = (size / stride + 1) * stride;
    if (works(above) && works(above + stride) && works(above + 2 * stride) &&
        works(above + 3 * stride))
      return stride;
  }
  return 0;
}

std::vector<std::int64_t> commonSizes() {
  std::vector<std::int64_t> sizes{1,  2,  3,   4,   8,   12,  16,  24,   28,   40,  48,
                                  56, 80, 100, 112, 227, 299, 300, 1280, 1536, 2048};
  for (std::int64_t size = 32; size <= 1024; size += 32) sizes.push_back(size);
  std::ranges::sort(sizes);
  return sizes;
}

std::string axisName(const Type& input, std::size_t axis) {
  const std::size_t rank = input.dims.size();
  if (axis == 0 && rank > 1) return "batch";
  // With few channels in dimension 1, it is a picture in NCHW.
  if (rank == 4 && axis >= 2 && input.dims[1] >= 1 && input.dims[1] <= 4)
    return axis == 2 ? "height" : "width";
  return fmt::format("dimension {}", axis);
}

}  // namespace proglint
