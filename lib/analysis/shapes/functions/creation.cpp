// Ops that make a tensor from attributes, or from the shape of another.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

Tensor ofShape(Call& call, const Dims& dims, DataType type) {
  if (std::ranges::any_of(dims, [](Dim dim) { return dim.below(0); })) {
    call.refuse("shape", "has shape {}, with a negative size", formatShape(dims));
  }
  return call.tensor(type, dims);
}

/// What a `fill_constant` is filled with: its text is exact, and its float may not be.
std::optional<double> fillValue(Call& call) {
  const std::string_view text = call.op.text("str_value").value_or("");
  if (text.empty() || call.has("ValueTensor")) {
    if (!call.has({"ValueTensor", "value"}) && !call.op.real("value")) return std::nullopt;
    return call.scalar({"value", "ValueTensor"}, 0);
  }
  return std::strtod(std::string(text).c_str(), nullptr);
}

void outFilled(Call& call, const Tensor& result) {
  const Dim count = product(result.dims);
  const auto value = fillValue(call);
  if (!count.below(kMaxValues + 1)) return call.out(result);
  if (value) {
    return call.out(
        call.holdingReals(result, SmallVector<double>::repeated(count.value(), *value)));
  }
  const auto source = call.optional({"ValueTensor", "value"});
  const bool followed = source && source->values.size() == 1;
  call.out(followed ? call.holding(result, Dims::repeated(count.value(), source->values[0]))
                    : result);
}

void fillConstant(Call& call) {
  const std::int64_t place = call.op.integer("place_type").value_or(-1);
  if (place < -1 || place > 4)
    call.refuse("place_type", "has place_type {}, which is not a device", place);
  const Dims dims = call.numbers({"shape", "ShapeTensor", "ShapeTensorList"});
  outFilled(call, ofShape(call, dims, call.dataType("dtype", DataType::Float32)));
}

void fillLike(Call& call) {
  const Tensor x = call.in("X");
  const Tensor result = call.tensor(call.dataType("dtype", x.dataType), x.dims);
  call.name == "empty_like" ? call.out(result) : outFilled(call, result);
}

void fillWithBatchOf(Call& call) {
  const Tensor input = call.in("Input");
  Dims dims = call.numbers({"shape"});
  dims[axisAttribute(call, "output_dim_idx", 0, dims.size())] =
      input.dims[axisAttribute(call, "input_dim_idx", 0, input.rank())];
  // With a LoD, the batch size is the number of sequences.
  if (call.program[input.var].type.lodLevel > 0 && call.integer("input_dim_idx", 0) == 0) {
    dims[axisAttribute(call, "output_dim_idx", 0, dims.size())] = call.dataDependent();
  }
  call.out(ofShape(call, dims, call.dataType("dtype", DataType::Float32)));
}

void randomTensor(Call& call) {
  const Dims dims = call.numbers({"shape", "ShapeTensorList", "ShapeTensor"});
  call.out(ofShape(
      call, dims,
      call.dataType("dtype", call.name == "randint" ? DataType::Int64 : DataType::Float32)));
}

void integerList(Call& call) {
  const Dims values = call.numbers({"value"});
  const DataType type = call.dataType("dtype", DataType::Int64);
  if (type != DataType::Int32 && type != DataType::Int64) {
    call.refuse("dtype", "has dtype {}, but can give only int32 or int64", dataTypeName(type));
  }
  call.out(call.holding(call.tensor(type, {std::ssize(values)}), values));
}

void assignValue(Call& call) {
  const Tensor result =
      ofShape(call, call.numbers({"shape"}), call.dataType("dtype", DataType::Float32));
  for (const Attribute& attribute : call.op.attributes) {
    if (!attribute.name.ends_with("values")) continue;
    if (!attribute.reals().empty()) return call.out(call.holdingReals(result, attribute.reals()));
    if (attribute.integers().empty() || attribute.integers().size() > kMaxValues) continue;
    Dims values;
    for (const std::int64_t value : attribute.integers()) values.add(value);
    return call.out(call.holding(result, values));
  }
  call.out(result);
}

void shapeOf(Call& call) {
  const Tensor x = call.in("Input");
  const DataType type = call.name == "shape64" ? DataType::Int64 : DataType::Int32;
  call.out(call.holding(call.tensor(type, {std::ssize(x.dims)}), x.dims));
}

void elementsOf(Call& call) {
  call.out(call.holding(call.tensor(DataType::Int64, {}), {product(call.in({"Input", "x"}).dims)}));
}

void arange(Call& call) {
  const Tensor start = call.in("Start");
  const Tensor end = call.in("End");
  const Tensor step = call.in("Step");
  for (const Tensor& operand : {start, end, step}) requireCount(call, operand, 1);
  const DataType type = call.dataType({"", "dtype"}, start.dataType);
  if (!start.reals.empty() && !end.reals.empty() && !step.reals.empty()) {
    if (step.reals[0] == 0) call.conflict(step, "has a step of 0");
    const double count = std::ceil((end.reals[0] - start.reals[0]) / step.reals[0]);
    return call.out(type, {count >= 0 && count < 9e18 ? static_cast<std::int64_t>(count)
                                                      : call.dataDependent()});
  }
  const Dim first = call.contents(start)[0];
  const Dim stride = call.contents(step)[0];
  if (stride.is(0) && step.reals.empty()) call.conflict(step, "has a step of 0");
  const Dim span = call.contents(end)[0] - first;
  const Dim count =
      stride.below(0) ? ceilQuotient(span * -1, stride * -1) : ceilQuotient(span, stride);
  Dims values;
  for (std::int64_t i = 0; count.below(kMaxValues + 1) && i < count.value(); ++i)
    values.add(first + stride * i);
  const Tensor result = call.holding(call.tensor(type, {count}), values);
  const bool rises = first.neverNegative() && stride.neverNegative() && !isFloatingPoint(type);
  call.out(rises ? call.countingTo(result, first + span) : result);
}

void linearSpace(Call& call) {
  const Dim count = call.number({{"num", call.name == "linspace" ? "number" : "num"}}, 0);
  call.out(call.dataType("dtype", DataType::Float32), {count});
}

void identityMatrix(Call& call) {
  const Dim rows = call.number({"num_rows"}, 0);
  const Dim columns = call.number({"num_columns"}, -1);
  call.out(call.dataType("dtype", DataType::Float32), {rows, columns.is(-1) ? rows : columns});
}

void permutation(Call& call) {
  call.out(call.dataType("dtype", DataType::Int64), {call.integer("n", 0)});
}

void randomSeed(Call& call) { call.out(DataType::Int32, {1}); }

}  // namespace

Families creationOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"fill_constant full full_with_tensor", fillConstant},
      {"fill_any_like full_like empty_like", fillLike},
      {"fill_constant_batch_size_like full_batch_size_like uniform_random_batch_size_like "
       "gaussian_random_batch_size_like",
       fillWithBatchOf},
      {"uniform_random uniform gaussian_random gaussian truncated_gaussian_random randint empty",
       randomTensor},
      {"full_int_array", integerList},
      {"assign_value", assignValue},
      {"shape shape64", shapeOf},
      {"size numel", elementsOf},
      {"range arange range_v2", arange, Takes::Numbers},
      {"linspace logspace", linearSpace},
      {"eye", identityMatrix},
      {"randperm", permutation},
      {"seed", randomSeed},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
