#include <array>
#include <numbers>

#include "edit/adapters/to_desc/adapters.h"
#include "ops/traits.h"

namespace proglint::to_desc {

// Paddle 2 has these ops for real numbers only.
namespace {

Type partOf(const Type& type) {
  Type part = type;
  part.dataType = type.dataType == DataType::Complex64 ? DataType::Float32 : DataType::Float64;
  return part;
}

Ref realFunction(Draft& draft, std::string_view type, Ref x) {
  return draft.emit(type, {{"X", {x}}}, {}, partOf(draft[x].type));
}

void logarithm(OpConversion& op) {
  const Type& type = op.resultType();
  if (!isComplex(type.dataType)) return op.translate();
  Draft& draft = op.draft;
  const Ref x = op.take("x");
  const std::string_view name = plainName(op.op);
  const Ref size = unary(draft, name, realFunction(draft, "abs", x));
  Ref angle = realFunction(draft, "angle", x);
  if (name != "log") {
    const Type one = draft.tensor(partOf(type).dataType, {});
    const double factor = name == "log2" ? std::numbers::log2e : std::numbers::log10e;
    angle =
        binary(draft, "elementwise_mul", angle, fill(draft, one, {.value = factor}), partOf(type));
  }
  op.setResult(binary(draft, "complex", size, angle, type));
}

void reciprocal(OpConversion& op) {
  const Type& type = op.resultType();
  if (!isComplex(type.dataType)) return op.translate();
  const Ref one = fill(op.draft, op.draft.tensor(partOf(type).dataType, {}), {.value = 1});
  op.setResult(
      binary(op.draft, "elementwise_div", op.draft.cast(one, type.dataType), op.take("x"), type));
}

void square(OpConversion& op) {
  if (!isComplex(op.resultType().dataType)) return op.translate();
  const Ref x = op.take("x");
  op.setResult(binary(op.draft, "elementwise_mul", x, x, op.resultType()));
}

void meshgrid(OpConversion& op) {
  Draft& draft = op.draft;
  const auto types = op.resultType().members();
  if (types.empty() || !isComplex(types.front().dataType)) return op.translate();
  const Refs axes = op.takeAll("inputs");
  const auto gridsOf = [&](std::string_view part) {
    Refs parts;
    Refs grids;
    for (const Ref axis : axes) {
      parts.push_back(realFunction(draft, part, axis));
      grids.push_back(draft.temporary("meshgrid", partOf(types.front())));
    }
    draft.add({"meshgrid", {{"X", parts}}, {{"Out", grids}}});
    return grids;
  };
  Refs grids = gridsOf("real");
  const Refs imaginary = gridsOf("imag");
  for (std::size_t i = 0; i < grids.size(); ++i)
    grids[i] = binary(draft, "complex", grids[i], imaginary[i], types.front());
  op.setResults(grids);
}

constexpr auto kComplexRows = std::to_array<Row>({
    {"log", logarithm},
    {"log10", logarithm},
    {"log2", logarithm},
    {"meshgrid", meshgrid},
    {"reciprocal", reciprocal},
    {"square", square},
});

}  // namespace

std::span<const Row> complexAdapters() { return kComplexRows; }

}  // namespace proglint::to_desc
