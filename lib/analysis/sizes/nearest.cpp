#include "analysis/sizes/nearest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "analysis/sizes/trials.h"

namespace proglint {
namespace {

/// Keeps the arithmetic of the search far from overflow.
constexpr std::int64_t kLargestSearched = std::int64_t{1} << 40U;

/// One dimension of the inputs that have it in common, such as the length of `ids` and `mask`.
struct SharedAxis {
  /// Positions in the bindings.
  std::vector<std::size_t> inputs;
  std::size_t axis = 0;
  std::int64_t given = 0;
  std::int64_t declared = -1;
  /// "the height of `x`"
  std::string name;
};

struct Suggestion {
  std::int64_t size = 0;
  /// Completes "make the height of `x` ...".
  std::string text;
};

/// The nearest size that works on one side of `given`.
std::optional<std::int64_t> nearestOnSide(std::int64_t given, std::int64_t direction,
                                          const SizeTest& works) {
  constexpr std::int64_t kScanned = 32;
  for (std::int64_t step = 1; step <= kScanned && given + step * direction > 0; ++step) {
    if (works(given + step * direction)) return given + step * direction;
  }
  std::vector<std::int64_t> sizes = commonSizes();
  if (direction < 0) std::ranges::reverse(sizes);
  std::int64_t failing = given + kScanned * direction;
  for (const std::int64_t size : sizes) {
    if ((size - failing) * direction <= 0) continue;
    if (works(size)) return edgeBetween(size, failing, works);
    failing = size;
  }
  return std::nullopt;
}

std::optional<Suggestion> suggest(std::int64_t given, const SizeTest& works) {
  const std::int64_t stride = strideAround(given, works);
  // Above a least size, multiples of anything work.
  if (stride > 0 && given % stride != 0 && !works(given + 4 * stride)) {
    const std::int64_t below = given / stride * stride;
    const std::string sizes = below > 0 && works(below)
                                  ? fmt::format("{} or {}", below, below + stride)
                                  : fmt::to_string(below + stride);
    return Suggestion{below + stride, fmt::format("a multiple of {}: {}", stride, sizes)};
  }
  const auto below = nearestOnSide(given, -1, works);
  const auto above = nearestOnSide(given, 1, works);
  if (below && above) return Suggestion{*above, fmt::format("{} or {}", *below, *above)};
  if (above)
    return Suggestion{
        *above,
        fmt::format("{}{}", works(*above + 1) && works(*above * 2) ? "at least " : "", *above)};
  if (below)
    return Suggestion{
        *below,
        fmt::format("{}{}", *below > 1 && works(*below - 1) && works(*below / 2) ? "at most " : "",
                    *below)};
  return std::nullopt;
}

class NearestSizes {
 public:
  NearestSizes(Facts& facts, const ShapeBindings& failing) : trials_(facts) {
    for (const VarId var : facts.get<Shapes>().inputs()) addInput(facts.program[var], failing);
  }

  std::string advise() {
    std::string advice = asExported();
    if (advice.empty()) advice = eachAlone();
    return advice.empty() ? together() : advice;
  }

 private:
  /// A size for each of `axes_`; -1 leaves it unknown, so that it causes no fault.
  using Sizes = std::vector<std::int64_t>;

  void addInput(const Variable& input, const ShapeBindings& failing) {
    const auto declared = input.type.dims;
    const auto bound = std::ranges::find_if(
        failing.inputs, [&](const auto& one) { return one.first == input.displayName(); });
    Sizes dims =
        bound != failing.inputs.end() ? bound->second : Sizes(declared.begin(), declared.end());
    if (dims.empty()) return;
    if (dims.front() < 0) dims.front() = failing.batch.value_or(-1);
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      const std::int64_t fixed = declared.size() == dims.size() ? declared[axis] : -1;
      if (dims[axis] < 0 || dims[axis] == fixed || dims[axis] > kLargestSearched) continue;
      auto shared = std::ranges::find_if(axes_, [&](const SharedAxis& one) {
        return one.axis == axis && one.given == dims[axis];
      });
      if (shared == axes_.end()) {
        const std::string name = axisName(input.type, axis);
        axes_.push_back({{},
                         axis,
                         dims[axis],
                         fixed,
                         fmt::format("{}{} of `{}`", name.starts_with("dimension") ? "" : "the ",
                                     name, input.displayName())});
        given_.push_back(dims[axis]);
        shared = axes_.end() - 1;
      } else {
        shared->name += fmt::format(" and `{}`", input.displayName());
      }
      shared->inputs.push_back(bindings_.inputs.size());
    }
    bindings_.inputs.emplace_back(input.displayName(), std::move(dims));
  }

  bool work(const Sizes& sizes) {
    for (std::size_t index = 0; index < axes_.size(); ++index) {
      for (const std::size_t input : axes_[index].inputs)
        bindings_.inputs[input].second[axes_[index].axis] = sizes[index];
    }
    return trials_.work(bindings_);
  }

  /// Varies the `chosen` axes as one, and leaves the others as in `others`.
  SizeTest varying(const Sizes& others, const std::vector<std::size_t>& chosen) {
    return [this, others, chosen](std::int64_t size) {
      Sizes sizes = others;
      for (const std::size_t index : chosen) sizes[index] = size;
      return work(sizes);
    };
  }

  std::string asExported() {
    Sizes sizes = given_;
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < axes_.size(); ++index) {
      if (axes_[index].declared < 0) continue;
      sizes[index] = axes_[index].declared;
      parts.push_back(fmt::format("{} {}", axes_[index].name, sizes[index]));
    }
    return !parts.empty() && work(sizes)
               ? fmt::format("make {}, as exported", fmt::join(parts, " and "))
               : "";
  }

  std::string eachAlone() {
    Sizes sizes = given_;
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < axes_.size(); ++index) {
      const SizeTest works = varying(Sizes(axes_.size(), -1), {index});
      if (works(given_[index])) continue;
      const auto found = suggest(given_[index], works);
      if (!found) return "";
      sizes[index] = found->size;
      parts.push_back(fmt::format("{} {}", axes_[index].name, found->text));
    }
    return !parts.empty() && work(sizes) ? fmt::format("make {}", fmt::join(parts, ", and ")) : "";
  }

  /// For sizes that fail only in combination, as a height and a width do that are flattened.
  std::string together() {
    std::vector<std::size_t> inner;
    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < axes_.size(); ++index) {
      if (axes_[index].axis == 0) continue;
      inner.push_back(index);
      names.push_back(axes_[index].name);
    }
    if (inner.size() > 1) {
      const std::int64_t given = given_[inner.front()];
      const SizeTest works = varying(given_, inner);
      const auto found =
          works(given) ? Suggestion{given, fmt::to_string(given)} : suggest(given, works);
      if (found) return fmt::format("make {} each {}", fmt::join(names, " and "), found->text);
    }
    for (std::size_t index = axes_.size(); index-- > 0;) {
      if (const auto found = suggest(given_[index], varying(given_, {index})))
        return fmt::format("make {} {}", axes_[index].name, found->text);
    }
    return "";
  }

  SizeTrials trials_;
  ShapeBindings bindings_;
  std::vector<SharedAxis> axes_;
  Sizes given_;
};

}  // namespace

std::string adviseOnSizes(Facts& facts, const ShapeBindings& failing) {
  try {
    return NearestSizes(facts, failing).advise();
  } catch (const SizeTrials::Exhausted&) {
    return "";
  }
}

}  // namespace proglint
