// Ops that rearrange or repeat all elements of one tensor.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

/// `XShape` holds no data: it keeps the operand's dims, after a 0, for the gradient op.
void outRearranged(Call& call, const Tensor& x, const Dims& dims, bool keepsOrder = true) {
  Tensor result = keepsOrder ? x : Call::like(x);
  result.dims = call.tensor(x.dataType, dims).dims;
  call.out(result);
  if (call.op.writes.size() < 2) return;
  Dims remembered{0};
  remembered.append(x.dims);
  call.out("XShape", call.tensor(x.dataType, remembered));
}

/// Notes the dynamic dims of `x` if all that `target` does not repeat is constant.
void noteBakedCount(Call& call, const Tensor& x, const Dims& target) {
  const Dim wanted = product(target);
  const Dim count = product(x.dims);
  if (count == wanted || count.known()) return;
  Dims unmatched = x.dims;
  for (const Dim dim : target) {
    if (dim.known()) continue;
    Dim* match = std::ranges::find(unmatched, dim);
    if (match == unmatched.end()) return;
    *match = 1;
  }
  for (const Dim dim : unmatched) {
    if (!call.wouldBake(dim)) continue;
    call.bakes(x, dim,
               fmt::format("turns {} into the fixed shape {}", call.show(x), formatShape(target)));
  }
}

/// The size that `target` lacks to hold all elements of `dims`.
Dim leftOver(const Call& call, DimSpan dims, const Dims& target) {
  const Dim size = exactQuotient(product(dims), product(target));
  if (!size.bounded()) return size;
  // The bound is tighter without the unknowns that both have.
  Dims mine = dims;
  Dims theirs = target;
  for (Dim& dim : theirs) {
    Dim* same = std::ranges::find(mine, dim);
    if (same != mine.end()) *same = dim = 1;
  }
  return call.limited(size, exactQuotient(product(mine), product(theirs)));
}

void reshape(Call& call) {
  const Tensor x = call.in("X");
  const Dims asked = call.numbers({"shape", "ShapeTensor", "Shape"});
  Dims dims = asked;
  std::optional<std::size_t> inferred;
  for (std::size_t i = 0; i < dims.size(); ++i) {
    if (dims[i].below(-1) || (dims[i].is(-1) && inferred)) {
      call.refuse("shape", "has shape {}, where only one size may be negative, as -1",
                  formatShape(asked));
    }
    if (dims[i].is(-1)) inferred = i;
    if (!dims[i].is(0) || product(x.dims).is(0)) continue;
    if (i >= x.rank()) {
      call.conflict(x, "has shape {}, whose 0 copies a dimension that {} lacks", formatShape(asked),
                    call.show(x));
    }
    dims[i] = x.dims[i];
  }
  const Dim count = product(x.dims);
  if (inferred) dims[*inferred] = 1;
  if (inferred) dims[*inferred] = leftOver(call, x.dims, dims);
  // A size that may be -1 at run time has no bound but the number of elements.
  for (Dim& dim : dims) {
    const bool mayBeInferred = dim.bounded() && !dim.neverNegative();
    dim = mayBeInferred ? call.dataDependent(count) : call.limited(dim, count);
  }
  // A common unknown cancels, so [n, 6] cannot become [n, 8] for any n.
  const Dim wanted = product(dims);
  if (differ(count, wanted) || outOfProportion(count, wanted)) {
    call.conflict(x, "cannot give {} the shape {}: the numbers of elements differ", call.show(x),
                  formatShape(asked));
  }
  if (!inferred) noteBakedCount(call, x, dims);
  outRearranged(call, x, dims);
}

void flattenRange(Call& call) {
  const Tensor x = call.in("X");
  const std::size_t first = axisAttribute(call, "start_axis", 1, atLeastOne(x.rank()));
  const std::size_t last = axisAttribute(call, "stop_axis", 1, atLeastOne(x.rank()));
  if (first > last) call.refuse("stop_axis", "has stop_axis {} before start_axis {}", last, first);
  if (x.rank() == 0) return outRearranged(call, x, {1});
  Dims dims = x.dims.first(first);
  dims.add(product(x.dims.subspan(first, last - first + 1)));
  dims.append(x.dims.subspan(last + 1));
  outRearranged(call, x, dims);
}

void flattenToMatrix(Call& call) {
  const Tensor x = call.in("X");
  const std::size_t axis = axisAttribute(call, "axis", 1, x.rank() + 1);
  if (x.rank() == 0) return outRearranged(call, x, {1});
  outRearranged(call, x, {product(x.dims.first(axis)), product(x.dims.subspan(axis))});
}

void squeeze(Call& call) {
  constexpr Key kAxes("axes", "axis");
  const Tensor x = call.in("X");
  const Dims axes = call.numbers({kAxes});
  std::array<bool, kMaxRank> named{};
  for (const Dim axis : axes) named[call.axis(kAxes, axis, atLeastOne(x.rank()))] = true;
  Dims dims;
  for (std::size_t i = 0; i < x.rank(); ++i) {
    const bool candidate = axes.empty() || named[i];
    // An unknown size goes only if it turns out to be 1. Naming its axis says that it will.
    if (candidate && !x.dims[i].known()) call.assume();
    const bool single = x.dims[i].is(1) || (named[i] && !x.dims[i].known());
    if (!candidate || !single) dims.add(x.dims[i]);
  }
  outRearranged(call, x, dims);
}

void unsqueeze(Call& call) {
  constexpr Key kAxes("axes", "axis");
  const Tensor x = call.in("X");
  Dims dims = x.dims;
  for (const Dim axis : call.numbers({kAxes, "AxesTensorList", "AxesTensor"})) {
    if (dims.size() > kMaxRank) throw Abandoned{};
    dims.insert(call.axis(kAxes, axis, dims.size() + 1), 1);
  }
  outRearranged(call, x, dims);
}

void transpose(Call& call) {
  constexpr Key kOrder("axis", "perm");
  const Tensor x = call.in("X");
  const Dims order = call.constants({kOrder});
  if (order.size() != x.rank()) {
    call.refuse(kOrder, "has the order {}, which does not name each axis of {}", formatShape(order),
                call.show(x));
  }
  std::array<bool, kMaxRank> used{};
  Dims dims;
  for (const Dim each : order) {
    const std::size_t axis = call.axis(kOrder, each, x.rank());
    if (used[axis])
      call.refuse(kOrder, "has the order {}, which repeats an axis", formatShape(order));
    used[axis] = true;
    dims.add(x.dims[axis]);
  }
  outRearranged(call, x, dims, x.rank() < 2);
}

void outExpanded(Call& call, const Tensor& x, Dims target) {
  const Dims asked = target;
  const std::size_t added = target.size() - std::min(target.size(), x.rank());
  const Dims own = withLeadingOnes(x.dims, target.size());
  bool fits = target.size() >= x.rank();
  for (std::size_t i = 0; fits && i < target.size(); ++i) {
    if (target[i].is(-1) && i >= added) target[i] = own[i];
    fits = !target[i].below(0) && (own[i].is(1) || !differ(own[i], target[i]));
    if (own[i].known() && !own[i].is(1)) target[i] = own[i];
  }
  if (!fits) call.conflict(x, "cannot expand {} to {}", call.show(x), formatShape(asked));
  call.out(x.dataType, target);
}

void expandAs(Call& call) {
  const Tensor x = call.in("X");
  const auto y = call.optional("Y");
  outExpanded(call, x, y ? Dims(y->dims) : call.numbers({"target_shape"}));
}

void tile(Call& call) {
  const Source source = call.name == "tile"
                            ? Source{"repeat_times", "RepeatTimes", "repeat_times_tensor"}
                            : Source{"expand_times", "ExpandTimes", "expand_times_tensor"};
  const Tensor x = call.in("X");
  const Dims times = withLeadingOnes(call.numbers(source), x.rank());
  Dims dims = withLeadingOnes(x.dims, times.size());
  for (std::size_t i = 0; i < dims.size(); ++i) {
    if (times[i].below(call.release.majorVersion() < 3 ? 1 : 0)) {
      call.refuse(source.name, "has {} {}, which must all be above 0", source.name.desc,
                  formatShape(times));
    }
    dims[i] = dims[i] * times[i];
  }
  call.out(x.dataType, dims);
}

void expand(Call& call) {
  const Tensor x = call.in("X");
  outExpanded(call, x, call.numbers({"shape", "Shape", "expand_shapes_tensor"}));
}

void repeatEach(Call& call) {
  const Tensor x = call.in("X");
  const std::size_t axis = axisAttribute(call, {"dim", "axis"}, 0, x.rank());
  constexpr Key kCounts("RepeatsTensor", "repeats");
  const std::int64_t mostCount = call.has(kCounts) ? call.mostElement(kCounts) : -1;
  Dim size = mostCount < 0 ? call.dataDependent() : call.dataDependent(x.dims[axis] * mostCount);
  if (!call.has(kCounts)) size = x.dims[axis] * positive(call, {"Repeats", "repeats"}, 1);
  call.out(x.dataType, spliced(x.dims, axis, {size}));
}

void padEachAxis(Call& call) {
  const Tensor x = call.in("X");
  const Dims paddings = call.numbers({"paddings"});
  requireLength(call, "paddings", paddings, 2 * x.rank());
  Dims dims = x.dims;
  for (std::size_t i = 0; i < dims.size(); ++i)
    dims[i] = dims[i] + (paddings[2 * i] + paddings[2 * i + 1]);
  call.out(x.dataType, dims);
}

}  // namespace

Families reshapingOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"reshape reshape2 ReshapeInferMeta", reshape},
      {"flatten_contiguous_range pd_op.flatten", flattenRange},
      {"flatten flatten2", flattenToMatrix},
      {"squeeze squeeze2", squeeze},
      {"unsqueeze unsqueeze2", unsqueeze},
      {"transpose transpose2 TransposeInferMeta", transpose},
      {"expand_v2 pd_op.expand", expand},
      {"expand_as_v2 expand_as", expandAs},
      {"tile expand", tile},
      {"repeat_interleave repeat_interleave_with_tensor_index", repeatEach},
      {"pad", padEachAxis, Takes::Numbers},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
