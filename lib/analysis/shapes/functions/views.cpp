// Ops that look at a tensor's memory in another way.

#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

void viewAsType(Call& call) {
  const Tensor x = call.in("Input");
  const DataType type = call.dataType("dtype", DataType::Unknown);
  if (elementBytes(type) == elementBytes(x.dataType)) return call.out(type, x.dims);
  requireRank(call, x, 1, kMaxRank);
  const Dim last = x.dims.back() * elementBytes(x.dataType) / elementBytes(type);
  call.out(type, spliced(x.dims, x.rank() - 1, {last}));
}

void viewAsShape(Call& call) {
  const Tensor x = call.in("Input");
  Dims dims = call.constants({"dims"});
  for (Dim& dim : dims) {
    if (!dim.is(-1)) continue;
    dim = 1;
    dim = exactQuotient(product(x.dims), product(dims));
  }
  call.out(x.dataType, dims);
}

void viewOneIndex(Call& call) {
  const Tensor x = call.in("X");
  call.out(x.dataType, spliced(x.dims, axisAttribute(call, "axis", 0, x.rank()), {}));
}

void viewWindows(Call& call) {
  const Tensor x = call.in("Input");
  const std::size_t axis = axisAttribute(call, "axis", 0, x.rank());
  const Dim size = call.integer("size", 1);
  Dims dims = spliced(x.dims, axis, {(x.dims[axis] - size) / positive(call, "step", 1) + 1});
  dims.add(size);
  call.out(x.dataType, dims);
}

/// Layout 1 is NHWC and 2 is NCHW.
void transferLayout(Call& call) {
  const Tensor x = call.in("X");
  const std::int64_t from = call.integer("src_layout", -1);
  const std::int64_t to = call.integer("dst_layout", -1);
  if (from == to) return call.out(Call::like(x));
  if (x.rank() != 4 || (to != 1 && to != 2) || from > 2) throw Abandoned{};
  const DimSpan d = x.dims;
  call.out(x.dataType, to == 1 ? Dims{d[0], d[2], d[3], d[1]} : Dims{d[0], d[3], d[1], d[2]});
}

}  // namespace

Families viewOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"view_dtype", viewAsType},
      {"view_shape", viewAsShape},
      {"index_select_strided", viewOneIndex},
      {"tensor_unfold", viewWindows},
      {"transfer_layout", transferLayout},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
