// Ops that join tensors or take one apart.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

/// `result` with the contents of all `parts`, one after another.
Tensor withJoinedContents(Call& call, const Tensor& result, std::span<const Tensor> parts) {
  if (!product(result.dims).below(kMaxValues + 1)) return result;
  SmallVector<double> reals;
  Dims values;
  for (const Tensor& part : parts) reals.append(part.reals);
  if (!reals.empty()) return call.holdingReals(result, reals);
  if (std::ranges::all_of(parts, [](const Tensor& part) { return part.values.empty(); }))
    return result;
  for (const Tensor& part : parts) values.append(call.contents(part));
  return call.holding(result, values);
}

void concatenate(Call& call) {
  const Dim given = call.number({"axis", "AxisTensor"}, 0);
  const auto parts = call.list("X");
  const Tensor& first = parts.front();
  requireRank(call, first, 1, kMaxRank);
  const std::size_t axis = call.axis("axis", given, first.rank());
  Dims dims = first.dims;
  for (const Tensor& part : parts.subspan(1)) {
    requireSameType(call, first, part);
    if (product(part.dims).is(0) || product(first.dims).is(0)) {
      if (part.rank() != first.rank()) throw Abandoned{};
    }
    bool fits = part.rank() == first.rank();
    for (std::size_t i = 0; fits && i < dims.size(); ++i) {
      fits = i == axis ||
             !(differ(first.dims[i], part.dims[i]) || outOfProportion(first.dims[i], part.dims[i]));
      if (!fits) break;
      dims[i] = i == axis
                    ? dims[i] + part.dims[i]
                    : agree(call, first, dims[i], part, part.dims[i], "sizes of another axis");
    }
    if (!fits) {
      call.conflict({},
                    "cannot join {} and {} along axis {}: their sizes differ along another axis",
                    call.show(first), call.show(part), axis);
    }
  }
  const Tensor result = call.tensor(first.dataType, dims);
  call.out(axis == 0 ? withJoinedContents(call, result, parts) : result);
}

void stackUp(Call& call) {
  const auto parts = call.tensorsIn("X");
  Dims dims = parts.front().dims;
  for (const Tensor& part : parts.subspan(1)) {
    requireSameType(call, parts.front(), part);
    const Dims both = requireSameShape(call, parts.front(), part);
    if (!allKnown(dims)) dims = both;
  }
  const std::size_t axis = axisAttribute(call, "axis", 0, dims.size() + 1);
  const bool inOrder = product(dims.view().first(axis)).is(1);
  dims.insert(axis, std::ssize(parts));
  const Tensor result = call.tensor(parts.front().dataType, dims);
  call.out(inOrder ? withJoinedContents(call, result, parts) : result);
}

/// Writes the pieces of `x`, each with `sizes[i]` along `axis`, or without that axis.
void outPieces(Call& call, Key slot, const Tensor& x, std::size_t axis, const Dims& sizes,
               bool keepsAxis) {
  if (sizes.size() != call.outCount(slot)) {
    call.conflict(x, "cuts {} into {}, but has {}", call.show(x), counted(sizes.size(), "piece"),
                  counted(call.outCount(slot), "output"));
  }
  SmallVector<Tensor> pieces;
  DimSpan rest = x.rank() == 1 && allKnown(sizes) ? x.values : DimSpan();
  for (const Dim size : sizes) {
    Tensor piece = call.tensor(x.dataType, spliced(x.dims, axis, keepsAxis ? Dims{size} : Dims()));
    if (!rest.empty() && size.below(std::ssize(rest) + 1)) {
      piece.values = rest.first(size.value());
      rest = rest.subspan(size.value());
    }
    pieces.add(piece);
  }
  call.outList(slot, pieces);
}

Dims equalSections(Call& call, const Tensor& x, Dim whole, std::int64_t count) {
  if (whole.known() && whole.value() % count != 0) {
    call.conflict(x, "cannot cut a size of {} in {} into {} equal pieces", whole.value(),
                  call.show(x), count);
  }
  if (static_cast<std::size_t>(count) != call.outCount("Out")) {
    call.refuse("num", "has num {} and {}", count, counted(call.outCount("Out"), "output"));
  }
  return Dims::repeated(count, whole / count);
}

Dims givenSections(Call& call, const Tensor& x, Dim whole) {
  const Dims asked = call.numbers({"sections", "SectionsTensorList"});
  Dims sizes = asked;
  Dim* open = nullptr;
  Dim total = 0;
  for (Dim& size : sizes) {
    if (size.below(-1) || (size.is(-1) && open != nullptr)) {
      call.refuse("sections", "has sections {}, where only one may be negative, as -1",
                  formatShape(asked));
    }
    if (size.is(-1)) open = &size;
    if (!size.is(-1)) total = total + size;
  }
  if (open != nullptr ? (whole - total).below(0) : differ(whole, total)) {
    call.conflict(x, "cannot cut a size of {} in {} into the sections {}", whole.value(),
                  call.show(x), formatShape(asked));
  }
  if (open != nullptr) *open = whole - total;
  if (open == nullptr) call.fixes(x, whole, total);
  return sizes;
}

void splitUp(Call& call) {
  requireOneDnnType(call, {"float32", "bfloat16", "int8", "uint8"});
  const Tensor x = call.in("X");
  const Dim given = call.number({"axis", "AxisTensor"}, 0);
  const std::size_t axis = call.axis("axis", given, x.rank());
  const std::int64_t count =
      call.name == "split_with_num" ? positive(call, "num", 1) : call.integer({"num", ""}, 0);
  if (count > 0 && given.below(0) && call.release.majorVersion() == 2 && !call.has("AxisTensor")) {
    call.refuse("axis", "has axis {}, and Paddle 2 refuses a negative axis together with `num`",
                given.value());
  }
  const Dim whole = x.dims[axis];
  outPieces(call, "Out", x, axis,
            count > 0 ? equalSections(call, x, whole, count) : givenSections(call, x, whole), true);
}

void unstack(Call& call) {
  const Tensor x = call.in(call.has("X") ? "X" : "Input");
  const Key slot(call.name == "unstack" ? "Y" : "Out", "out");
  const std::size_t axis = axisAttribute(call, "axis", 0, x.rank());
  const auto count = static_cast<std::int64_t>(call.outCount(slot));
  if (differ(x.dims[axis], count)) {
    call.conflict(x, "has {} for axis {} of {}", counted(count, "output"), axis, call.show(x));
  }
  call.fixes(x, x.dims[axis], count);
  outPieces(call, slot, x, axis, Dims::repeated(count, 1), false);
}

void meshGrid(Call& call) {
  const auto axes = call.list({"X", "inputs"});
  Dims dims;
  for (const Tensor& axis : axes) {
    requireRank(call, axis, 0, 1);
    requireSameType(call, axes.front(), axis);
    dims.add(product(axis.dims));
  }
  call.outList(
      "Out", SmallVector<Tensor>::repeated(axes.size(), call.tensor(axes.front().dataType, dims)));
}

void combineValues(Call& call) {
  SmallVector<Tensor> members;
  const VarId list = call.op.writes.size() == 1 ? call.op.writes[0] : VarId();
  const auto declared = call.program[list].type.members();
  // An absent operand is not trusted, so this comes before any is read.
  for (std::size_t i = 0; i < std::min(declared.size(), call.op.reads.size()); ++i) {
    if (call.op.reads[i] || declared[i].kind != VarKind::DenseTensor) continue;
    call.conflict({.var = list}, "declares {} as member {}, but is given no value for it",
                  formatType(declared[i]), i);
  }
  if (!declared.empty() && declared.size() != call.op.reads.size() && call.isExport()) {
    call.conflict({.var = list}, "declares a list of {}, but is given {}",
                  counted(declared.size(), "value"), call.op.reads.size());
  }
  for (const VarId var : call.op.reads) members.add(call.read(var));
  requireDeclaredAs(call, call.op.reads, declared);
  if (!call.op.outputs.empty()) call.outList({{}, call.op.outputs.front().name}, members);
}

/// `builtin.split` gives every member of a list, and `builtin.slice` one.
void takeMembers(Call& call) {
  if (call.op.reads.size() != 1) throw Abandoned{Cause::Fault};
  const Tensor list = call.read(call.op.reads.front());
  if (list.kind == VarKind::DenseTensor)
    call.typeConflict(list, "needs a list of values, but is given {}", call.show(list));
  const auto members = list.members();
  const std::size_t first = call.name == "slice" ? call.integer("index", 0) : 0;
  for (std::size_t i = 0;
       i < call.op.writes.size() && first < members.size() && first + i < members.size(); ++i) {
    call.write(call.op.writes[i], members[first + i]);
  }
}

void selectOutput(Call& call) {
  const Tensor x = call.read(call.op.firstInput("X"));
  for (const VarId& var : call.op.writes) call.write(var, x);
  requireType(call, call.single("Mask"), DataType::Int32);
}

}  // namespace

Families joiningOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"concat", concatenate},
      {"stack", stackUp},
      {"split split_with_num", splitUp},
      {"unstack unbind", unstack},
      {"meshgrid", meshGrid, Takes::Numbers},
      {"builtin.combine", combineValues},
      {"builtin.split builtin.slice", takeMembers},
      {"select_output", selectOutput},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
