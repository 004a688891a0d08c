#include "analysis/advice/smaller_inputs.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "analysis/sizes/trials.h"

namespace proglint {
namespace {

/// A shorter dimension holds coordinates or channels, and a longer one would overflow the search.
constexpr std::int64_t kShortestAxis = 8;
constexpr std::int64_t kLongestAxis = std::int64_t{1} << 30U;
constexpr std::int64_t kLongestStride = 256;

/// The dynamic dimensions that were given one size, and so change together.
struct FreeAxis {
  /// The position of the input in the bindings, and that of the dimension.
  std::vector<std::pair<std::size_t, std::size_t>> places;
  std::int64_t given = 0;
  /// The sizes that work lie this far apart.
  std::int64_t stride = 0;
};

class SizeSearch {
 public:
  SizeSearch(Facts& facts, const ShapeBindings& given) : given_(given), trials_(facts) {
    for (const VarId var : facts.get<Shapes>().inputs()) addInput(facts.program[var]);
  }

  std::optional<ShapeBindings> largest(const FitTest& fits) {
    for (FreeAxis& axis : axes_) axis.stride = strideOf(axis);
    std::erase_if(axes_, [](const FreeAxis& axis) { return axis.stride == 0; });
    if (axes_.empty()) return std::nullopt;
    longest_ = std::ranges::max(axes_, {}, &FreeAxis::given).given;
    std::optional<ShapeBindings> best;
    // Below some size a model cannot run, so a size that fails counts as too small.
    edgeBetween(0, longest_, [&](std::int64_t size) {
      ShapeBindings tried = scaledTo(size);
      if (!fits(tried)) return !trials_.work(tried);
      best = std::move(tried);
      return true;
    });
    return best;
  }

 private:
  void addInput(const Variable& input) {
    const auto bound = std::ranges::find_if(
        given_.inputs, [&](const auto& one) { return one.first == input.displayName(); });
    if (bound == given_.inputs.end() || bound->second.size() != input.type.dims.size()) return;
    for (std::size_t axis = 1; axis < bound->second.size(); ++axis) {
      const std::int64_t size = bound->second[axis];
      if (input.type.dims[axis] >= 0 || size < kShortestAxis || size > kLongestAxis) continue;
      // The two lengths of an attention mask go with that of the tokens, and a square stays one.
      auto shared = std::ranges::find(axes_, size, &FreeAxis::given);
      if (shared == axes_.end()) shared = axes_.insert(shared, {.given = size});
      shared->places.emplace_back(bound - given_.inputs.begin(), axis);
    }
  }

  static void resize(ShapeBindings& bindings, const FreeAxis& axis, std::int64_t size) {
    for (const auto& [input, position] : axis.places)
      bindings.inputs[input].second[position] = size;
  }

  /// The shortest stride of which several odd multiples can be taken off; 0 if there is none.
  std::int64_t strideOf(const FreeAxis& axis) {
    const auto works = [&](std::int64_t less) {
      ShapeBindings tried = given_;
      resize(tried, axis, axis.given - less);
      return less < axis.given && trials_.work(tried);
    };
    for (std::int64_t stride = 1; stride <= kLongestStride && stride < axis.given; ++stride) {
      if (axis.given % stride != 0 && (stride & (stride - 1)) != 0) continue;
      const auto worksNear = [&](std::int64_t sixteenths) {
        const std::int64_t strides = axis.given * sixteenths / 16 / stride;
        return works((strides + 1 - strides % 2) * stride);
      };
      if (std::ranges::all_of(std::array{0, 1, 2, 3, 5, 7}, worksNear)) return stride;
    }
    return 0;
  }

  [[nodiscard]] ShapeBindings scaledTo(std::int64_t size) const {
    ShapeBindings scaled = given_;
    for (const FreeAxis& axis : axes_) {
      const std::int64_t less = axis.given - axis.given * size / longest_;
      const std::int64_t strides =
          std::min((less + axis.stride - 1) / axis.stride, (axis.given - 1) / axis.stride);
      resize(scaled, axis, axis.given - strides * axis.stride);
    }
    return scaled;
  }

  const ShapeBindings& given_;
  SizeTrials trials_;
  std::vector<FreeAxis> axes_;
  std::int64_t longest_ = 0;
};

}  // namespace

std::optional<ShapeBindings> largestSizes(Facts& facts, const ShapeBindings& given,
                                          const FitTest& fits) {
  try {
    return SizeSearch(facts, given).largest(fits);
  } catch (const SizeTrials::Exhausted&) {
    return std::nullopt;
  }
}

}  // namespace proglint
