// Ops that reduce or rank along axes.

#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

/// No axes means all.
Dims reducedDims(Call& call, const Tensor& x, Key key, const Dims& axes, bool keep) {
  std::array<bool, kMaxRank> reduced{};
  for (const Dim axis : axes) reduced[call.axis(key, axis, atLeastOne(x.rank()))] = true;
  Dims dims;
  for (std::size_t i = 0; i < x.rank(); ++i) {
    if (!reduced[i] && !axes.empty()) {
      dims.add(x.dims[i]);
    } else if (keep) {
      dims.add(1);
    }
  }
  return dims;
}

DataType reducedType(Call& call, const Tensor& x) {
  if (call.name.ends_with("all") || call.name.ends_with("any")) return DataType::Bool;
  if (!call.name.ends_with("sum")) return x.dataType;
  const bool widens = x.dataType == DataType::Bool || x.dataType == DataType::Int32;
  const DataType natural = widens ? DataType::Int64 : x.dataType;
  if (call.op.attribute(call.spelling({"out_dtype", "dtype"})) == nullptr) return natural;
  return call.dataType({"out_dtype", "dtype"}, natural);
}

void reduceAxes(Call& call) {
  const Tensor x = call.in("X");
  const bool modern = call.name == "logsumexp" || call.name == "nansum";
  const Key key(modern ? "axis" : "dim", "axis");
  Dims axes = call.numbers({key});
  if (call.format.checksAttributes && axes.empty() && call.op.attribute(key.desc) == nullptr)
    axes = {0};
  const bool keep = call.op.flag("keepdim") || call.op.flag("keep_dim");
  const bool all = call.op.flag("reduce_all");
  const Tensor result =
      call.tensor(reducedType(call, x), reducedDims(call, x, key, all ? Dims() : axes, keep));
  // As many axes as the operand has mean all of them, except to PIR's sum.
  if (!all && (axes.size() < x.rank() || call.op.type == "pd_op.sum") && x.rank() > 0 &&
      x.rank() - reducedDims(call, x, key, axes, false).size() < axes.size()) {
    call.refuse(key, "has {} {}, with one axis twice", call.spelling(key), formatShape(axes));
  }
  const bool multiplies = call.name.ends_with("prod") && !x.values.empty();
  call.out(multiplies ? call.holding(result, {product(x.values)}) : result);
}

void reduceToScalar(Call& call) { call.out(call.in("X").dataType, {}); }

void squaredNorm(Call& call) { call.out(call.in("X").dataType, {1}); }

void wholeTensorTest(Call& call) { call.out(DataType::Bool, {}); }

void vectorNorm(Call& call) {
  const Tensor x = call.in("X");
  const Dims axes = call.flag("asvector") ? Dims() : Dims{call.integer("axis", -1)};
  call.out(x.dataType, reducedDims(call, x, "axis", axes, call.flag("keepdim")));
}

void extremeIndex(Call& call) {
  const Tensor x = call.in("X");
  const Dims axes = call.flag("flatten") ? Dims() : Dims{call.number({"axis"}, 0)};
  const DataType type = call.dataType("dtype", DataType::Int64);
  if (type != DataType::Int32 && type != DataType::Int64) {
    call.refuse("dtype", "has dtype {}, but can give only int32 or int64", dataTypeName(type));
  }
  call.out(type, reducedDims(call, x, "axis", axes, call.flag("keepdims")));
}

void outWithIndices(Call& call, const Tensor& x, const Dims& dims) {
  call.out(x.dataType, dims);
  call.out("Indices", call.tensor(DataType::Int64, dims));
}

void topValues(Call& call) {
  const Tensor x = call.in("X");
  const std::size_t axis = axisAttribute(call, "axis", -1, atLeastOne(x.rank()));
  const Dim k = call.number({"k", "K"}, 1);
  if (x.rank() == 0) return outWithIndices(call, x, {});
  if (k.below(call.op.type == "pd_op.topk" ? 0 : 1))
    call.refuse("k", "has k {}, which must be above 0", k.value());
  if ((x.dims[axis] - k).below(0)) {
    call.conflict(x, "cannot take {} elements along axis {} of {}", k.value(), axis, call.show(x));
  }
  outWithIndices(call, x, spliced(x.dims, axis, {call.limited(k, x.dims[axis])}));
}

void sortValues(Call& call) {
  const Tensor x = call.in("X");
  axisAttribute(call, "axis", -1, atLeastOne(x.rank()));
  outWithIndices(call, x, x.dims);
}

void pickAlongAxis(Call& call) {
  const Tensor x = call.in("X");
  outWithIndices(call, x,
                 reducedDims(call, x, "axis", {call.integer("axis", -1)}, call.flag("keepdim")));
}

Dims statisticDims(Call& call, const Tensor& x) {
  const Dims axes = call.numbers({"axis", "AxisTensor", "AxisTensorList"});
  return reducedDims(call, x, "axis", axes, call.flag("keepdim"));
}

void spreadOfValues(Call& call) {
  const Tensor x = call.in("X");
  call.out(x.dataType, statisticDims(call, x));
}

/// An average of two elements has the index of each.
void middleValue(Call& call) {
  const Tensor x = call.in("X");
  Dims dims = statisticDims(call, x);
  call.out(x.dataType, dims);
  if (call.op.text("mode").value_or("avg") == "avg") dims.add(2);
  if (call.release.majorVersion() < 3) dims = {product(x.dims) * 2};
  for (const Key slot : {"MedianIndex", "medians"})
    call.out(slot, call.tensor(DataType::Int64, dims));
}

}  // namespace

Families reductionOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"reduce_sum pd_op.sum nansum reduce_mean pd_op.mean reduce_all all reduce_any any",
       reduceAxes},
      {"reduce_max max reduce_min min reduce_prod prod reduce_amax amax reduce_amin amin",
       reduceAxes, Takes::Numbers},
      {"logsumexp frobenius_norm", reduceAxes, Takes::Floats},
      {"mean", reduceToScalar},
      {"mean_all l1_norm dist", reduceToScalar, Takes::Floats},
      {"squared_l2_norm", squaredNorm, Takes::Floats},
      {"equal_all is_empty", wholeTensorTest},
      {"p_norm", vectorNorm, Takes::Floats},
      {"arg_max argmax arg_min argmin", extremeIndex, Takes::Numbers},
      {"top_k top_k_v2 topk", topValues, Takes::Numbers},
      {"argsort", sortValues, Takes::Numbers},
      {"kthvalue mode", pickAlongAxis, Takes::Numbers},
      {"std var variance", spreadOfValues},
      {"median nanmedian", middleValue},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
