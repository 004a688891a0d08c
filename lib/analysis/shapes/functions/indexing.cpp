// Ops that take their positions from another tensor.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

Tensor indicesIn(Call& call, Key slot) {
  const Tensor index = call.in(slot);
  requireIndices(call, index);
  return index;
}

void gatherAlongAxis(Call& call) {
  const bool selects = call.name == "index_select";
  const Key key(selects ? "dim" : "axis", "axis");
  const Tensor x = call.in("X");
  const Tensor index = indicesIn(call, "Index");
  if (index.rank() == 2 && differ(index.dims[1], 1)) requireRank(call, index, 0, 1);
  requireRank(call, index, 0, 2);
  const std::size_t axis = call.axis(key, call.number({key, "Axis"}, 0), x.rank());
  const Dims taken = index.dims.first(std::min<std::size_t>(index.rank(), 1));
  Dims values;
  for (const Dim at : index.values) {
    if (x.rank() == 1 && at.value() >= 0 && at.below(std::ssize(x.values)))
      values.add(x.values[at.value()]);
  }
  call.out(call.holding(call.tensor(x.dataType, spliced(x.dims, axis, taken)), values));
}

void gatherPoints(Call& call) {
  const Tensor x = call.in("X");
  const Tensor index = indicesIn(call, "Index");
  requireRank(call, index, 1, kMaxRank);
  const Dim depth = index.dims.back();
  if (!depth.known()) throw Abandoned{Cause::Data};
  if (depth.value() > std::ssize(x.dims)) {
    call.conflict(index, "has {} with more coordinates than {} has axes", call.show(index),
                  call.show(x));
  }
  call.out(x.dataType, spliced(index.dims, index.rank() - 1, x.dims.subspan(depth.value())));
}

void takeEach(Call& call) {
  const bool samples = call.name == "index_sample";
  const Tensor x = call.in(samples ? Key("X") : Key("Input", "arr"));
  const Tensor result =
      call.tensor(x.dataType, indicesIn(call, {"Index", samples ? "index" : "indices"}).dims);
  call.out(result);
  call.out("Result", result);
}

void putEach(Call& call) {
  const Tensor result = Call::like(call.in({"Input", "arr"}));
  indicesIn(call, {"Index", "indices"});
  call.out({"Result", "out"}, result);
}

void scatterInto(Call& call) {
  const Tensor x = call.in("X");
  if (const auto updates = call.optional("Updates")) {
    requireSameType(call, x, *updates);
    indicesIn(call, {call.name == "scatter" ? "Ids" : "Index", "index"});
  }
  call.out(Call::like(x));
}

void lookUpRows(Call& call) {
  const Tensor table = call.in(call.has("W") ? "W" : "weight");
  requireRank(call, table, 2);
  const Tensor ids = indicesIn(call, call.has("Ids") ? "Ids" : "x");
  Dims dims = ids.dims;
  if (call.name == "lookup_table") {
    requireRank(call, ids, 1, kMaxRank);
    requireType(call, ids, DataType::Int64);
    if (differ(ids.dims.back(), 1)) {
      call.conflict(ids, "needs ids whose last size is 1, but is given {}", call.show(ids));
    }
    dims = ids.dims.first(ids.rank() - 1);
  }
  dims.add(table.dims[1]);
  call.out(isFloatingPoint(table.dataType) ? table.dataType : DataType::Unknown, dims);
}

void oneHot(Call& call) {
  const Tensor x = call.in("X");
  const bool old = call.op.type == "one_hot";
  const Dim depth = call.number({{"depth", "num_classes"}, "depth_tensor"}, -1);
  if (depth.below(1)) call.refuse({"depth", "num_classes"}, "has a depth of {}", depth.value());
  call.out(DataType::Float32, spliced(x.dims, old ? atLeastOne(x.rank()) - 1 : x.rank(), {depth}));
}

void nonZero(Call& call) {
  const DimSpan dims = call.in("Condition").dims;
  call.out(DataType::Int64, {call.dataDependent(product(dims)), std::ssize(dims)});
}

void maskedSelect(Call& call) {
  const Tensor x = call.in("X");
  const Tensor mask = call.in("Mask");
  requireType(call, mask, DataType::Bool);
  // The two are broadcast against each other.
  const Dims sizes = withLeadingOnes(x.dims, mask.rank());
  const Dims masked = withLeadingOnes(mask.dims, x.rank());
  Dim most = 1;
  for (std::size_t i = 0; i < sizes.size(); ++i) most = most * larger(sizes[i], masked[i]);
  call.out(x.dataType, {call.dataDependent(most)});
}

void uniqueValues(Call& call) {
  const Tensor x = call.in("X");
  const Dims axes = call.numbers({"axis"});
  const std::size_t axis = axes.empty() ? 0 : call.axis("axis", axes[0], x.rank());
  const Dim all = axes.empty() ? product(x.dims) : x.dims[axis];
  const Dim count = call.dataDependent(all);
  call.out(x.dataType, axes.empty() ? Dims{count} : spliced(x.dims, axis, {count}));
  const DataType type = call.dataType("dtype", DataType::Int64);
  for (const Key slot : {"Indices", "Counts"})
    call.out(slot, call.countingTo(call.tensor(type, {count}), all));
  call.out({"Index", call.name == "unique" ? "inverse" : "index"}, call.tensor(type, {all}));
}

void searchSorted(Call& call) {
  call.out(call.flag("out_int32") ? DataType::Int32 : DataType::Int64, call.in("Values").dims);
}

/// The value is broadcast to what the indices select. A mask selects as much as the data says.
void putAtIndices(Call& call) {
  const Tensor x = call.in("X");
  const Tensor value = call.in("Value");
  requireSameType(call, x, value);
  const auto indices = call.list("Indices");
  const auto isMask = [](const Tensor& index) { return index.dataType == DataType::Bool; };
  if (std::ranges::none_of(indices, isMask) && indices.size() <= x.rank()) {
    Dims selected;
    for (const Tensor& index : indices)
      selected = broadcast(call, indices[0], selected, index, index.dims);
    selected.append(x.dims.subspan(indices.size()));
    const bool empty = product(selected).is(0) || product(x.dims).is(0);
    const Dims sizes = withLeadingOnes(selected, value.rank());
    const Dims given = withLeadingOnes(value.dims, sizes.size());
    for (std::size_t i = 0; i < sizes.size() && !empty; ++i) {
      if (given[i].is(1) || !differ(given[i], sizes[i])) continue;
      call.conflict(value, "cannot broadcast {} to the {} elements that it selects of {}",
                    call.show(value), formatShape(selected), call.show(x));
    }
  }
  call.out(Call::like(x));
}

void multiplex(Call& call) {
  indicesIn(call, {"Ids", "index"});
  const auto choices = call.list({"X", "inputs"});
  for (const Tensor& choice : choices) requireSameShape(call, choices[0], choice);
  call.out(Call::like(choices[0]));
}

}  // namespace

Families indexingOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"gather index_select", gatherAlongAxis},
      {"gather_nd", gatherPoints},
      {"take_along_axis index_sample", takeEach},
      {"put_along_axis", putEach},
      {"scatter scatter_nd_add index_add", scatterInto},
      {"lookup_table lookup_table_v2 embedding sparse_weight_embedding "
       "embedding_with_scaled_gradient",
       lookUpRows, Takes::Floats},
      {"one_hot one_hot_v2", oneHot, Takes::Integers},
      {"where_index nonzero", nonZero},
      {"masked_select", maskedSelect},
      {"unique unique_consecutive", uniqueValues},
      {"searchsorted", searchSorted},
      {"index_put", putAtIndices},
      {"multiplex", multiplex},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
