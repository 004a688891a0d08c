// Ops that read or write a range of a tensor.

#include <array>

#include "analysis/shapes/functions/families.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

/// Exporters write "to the end" as a number at least this large.
constexpr std::int64_t kOpenEnd = 10'000'000;

Dim clampedIndex(Dim index, Dim size, std::int64_t least) {
  if (index.below(0))
    return index.below(-kOpenEnd + 1) && !size.known() ? least : larger(index + size, least);
  if (index.is(0) && least == 0) return 0;
  if (index.known() && index.value() >= kOpenEnd && !size.known()) return size + least;
  return smaller(index, size + least);
}

struct Range {
  Dim start;
  Dim length;
};

/// By Python's rules.
Range rangeOf(Dim size, Dim start, Dim end, Dim step) {
  const bool backwards = step.below(0);
  const Dim from = clampedIndex(start, size, backwards ? -1 : 0);
  const Dim to = clampedIndex(end, size, backwards ? -1 : 0);
  const Dim span = backwards ? from - to : to - from;
  const bool whole = span == size;
  return {from, ceilQuotient(whole ? span : larger(span, 0), backwards ? step * -1 : step)};
}

/// In Paddle 2.6 only an end of -1 goes past the first element; other negative indices stop at it.
Range oldBackwardRangeOf(Dim size, Dim start, Dim end, Dim step) {
  const auto fromFront = [&](Dim index) {
    return index.below(0) ? larger(index + size, 0) : index;
  };
  return rangeOf(size, fromFront(start), end.is(-1) ? -kOpenEnd : fromFront(end), step);
}

/// `length` with the bound that it has whatever unknown ends the range has.
Dim boundedLength(Call& call, Dim length, Dim size, Dim start, Dim end, Dim step) {
  if (length.known()) return length;
  if (end == start + 1) return call.limited(length.bounded() ? call.dataDependent() : length, 1);
  // The arithmetic took an unknown to count from the front, in steps forward.
  const auto asTaken = [](Dim number) { return number.known() || number.neverNegative(); };
  const bool sound = asTaken(start) && asTaken(end) && asTaken(step);
  return sound || !length.bounded() ? call.limited(length, size) : call.dataDependent(size);
}

struct Selection {
  Dims dims;
  /// Along the last axis that is named.
  Range range;
  Dim step = 1;
};

Selection selectRanges(Call& call, const Tensor& x, const Source& stepSource) {
  const Dims axes = call.constants({"axes"});
  const Dims starts = call.numbers({"starts", "StartsTensor", "StartsTensorList"});
  const Dims ends = call.numbers({"ends", "EndsTensor", "EndsTensorList"});
  const bool stepped = !stepSource.name.desc.empty();
  const Dims steps = stepped ? call.numbers(stepSource) : Dims::repeated(axes.size(), 1);
  requireLength(call, "starts", starts, axes.size());
  requireLength(call, "ends", ends, axes.size());
  requireLength(call, stepSource.name, steps, axes.size());
  Selection selection{x.dims};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::size_t axis = call.axis("axes", axes[i], x.rank());
    if (steps[i].is(0)) call.refuse(stepSource.name, "has a step of 0");
    const bool oldRules = call.release.majorVersion() < 3 && steps[i].below(0);
    // A computed index of -1 is written as the range from it to one more.
    const bool takesLast = starts[i].is(-1) && ends[i].is(0) && steps[i].is(1) &&
                           (contains(call.op.integers("decrease_axis"), axes[i].value()) ||
                            contains(call.op.integers("decrease_axes"), axes[i].value()));
    const Dim end = takesLast ? kOpenEnd : ends[i];
    selection.range =
        (oldRules ? oldBackwardRangeOf : rangeOf)(x.dims[axis], starts[i], end, steps[i]);
    selection.dims[axis] =
        boundedLength(call, selection.range.length, x.dims[axis], starts[i], end, steps[i]);
    selection.step = steps[i];
  }
  return selection;
}

Dims withoutAxes(Call& call, const Tensor& x, const Dims& dims, Key key) {
  std::array<bool, kMaxRank> dropped{};
  for (const Dim each : call.constants({key})) {
    if (each.below(0))
      call.refuse(key, "has {} {}, which must not be negative", key.desc, each.value());
    const std::size_t axis = call.axis(key, each, dims.size());
    if (differ(dims[axis], 1)) {
      call.conflict(x, "takes one index along axis {} of {}, but its range has {}", axis,
                    call.show(x), counted(dims[axis].value(), "element"));
    }
    dropped[axis] = true;
  }
  Dims kept;
  for (std::size_t i = 0; i < dims.size(); ++i) {
    if (!dropped[i]) kept.add(dims[i]);
  }
  return kept;
}

void sliceRange(Call& call) {
  const bool stepped = call.name == "strided_slice";
  const Tensor x = call.in({"Input", stepped ? "x" : "input"});
  const Selection selection = selectRanges(
      call, x, stepped ? Source{"strides", "StridesTensor", "StridesTensorList"} : Source());
  const Dims dims =
      withoutAxes(call, x, selection.dims, {"decrease_axis", stepped ? "" : "decrease_axis"});
  Tensor result = call.tensor(x.dataType, dims);
  const auto [start, length] = selection.range;
  if (x.rank() == 1 && start.known() && length.known() && selection.step.is(1)) {
    if (!x.values.empty()) result.values = x.values.subspan(start.value(), length.value());
    if (!x.reals.empty()) result.reals = x.reals.subspan(start.value(), length.value());
  }
  call.out(result);
}

/// The value is broadcast to the range, from the last axis on.
void checkAssigned(Call& call, const Tensor& x, const Tensor& value, const Dims& range) {
  if (!call.op.integers("none_axes").empty() || product(range).is(0)) return;
  std::size_t next = value.rank();
  for (std::size_t axis = range.size(); axis-- > 0 && next > 0;) {
    if (contains(call.op.integers("decrease_axes"), static_cast<std::int64_t>(axis))) continue;
    const Dim size = value.dims[--next];
    if (!size.is(1) && differ(size, range[axis])) {
      call.conflict(value, "cannot assign {} to a range of {} that has the shape {}",
                    call.show(value), call.show(x), formatShape(range));
    }
  }
}

void setRange(Call& call) {
  const Tensor x = call.in({"Input", "x"});
  const Selection selection = selectRanges(call, x, {"steps", "StepsTensorList"});
  const auto value = call.optional({"ValueTensor", "values"});
  if (value) {
    requireSameType(call, x, *value);
    checkAssigned(call, x, *value, selection.dims);
  }
  const auto [start, length] = selection.range;
  if (x.rank() != 1 || x.values.empty() || !start.known() || !length.is(1)) {
    return call.out(Call::like(x));
  }
  // Exports change one size of a shape this way.
  Dims values = x.values;
  const Attribute* constant = call.op.attribute("values");
  values[start.value()] = call.dataDependent();
  if (value && value->values.size() == 1) values[start.value()] = value->values[0];
  if (!value && constant != nullptr && constant->integers().size() == 1) {
    values[start.value()] = constant->integers()[0];
  }
  call.out(call.holding(x, values));
}

void crop(Call& call) {
  const Tensor x = call.in("X");
  Dims dims = call.numbers({"shape", "ShapeTensor", "Shape"});
  const Dims offsets = call.numbers({"offsets", "OffsetsTensor", "Offsets"});
  if (dims.size() != x.rank() || offsets.size() != x.rank()) throw Abandoned{};
  for (std::size_t i = 0; i < dims.size(); ++i) {
    if (dims[i].is(-1)) dims[i] = x.dims[i] - offsets[i];
  }
  call.out(x.dataType, dims);
}

void diagonal(Call& call) {
  const Tensor x = call.in({"Input", "x"});
  const std::size_t rows = axisAttribute(call, "axis1", 0, x.rank());
  const std::size_t columns = axisAttribute(call, "axis2", 1, x.rank());
  const Dim offset = call.integer("offset", 0);
  Dims dims;
  for (std::size_t i = 0; i < x.rank(); ++i) {
    if (i != rows && i != columns) dims.add(x.dims[i]);
  }
  if (call.name == "diagonal") dims.add(diagonalLength(x.dims[rows], x.dims[columns], offset));
  call.out(x.dataType, dims);
}

}  // namespace

Families slicingOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"slice strided_slice", sliceRange},
      {"set_value set_value_with_tensor", setRange},
      {"crop_tensor crop", crop},
      {"diagonal trace", diagonal},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
