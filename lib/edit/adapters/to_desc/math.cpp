#include <array>
#include <vector>

#include "edit/adapters/to_desc/adapters.h"
#include "edit/attribute_values.h"

namespace proglint::to_desc {
namespace {

/// PIR says "all axes" with no axis.
void reduce(OpConversion& op) {
  const Ref axes = op.peek("axis");
  const Attribute* listed = op.op.attribute("axis");
  const bool all = listed != nullptr ? listed->holdsNothing()
                                     : op.isConstant(axes) && op.constant(axes).holdsNothing();
  const Attribute* flag = op.takeAttribute("reduce_all");
  op.set("reduce_all", all || (flag != nullptr && flag->integer() != 0));
  op.translate();
}

/// An undefined `dtype` widens small integers, and the result's type says how.
void sum(OpConversion& op) {
  op.takeAttribute("dtype");
  op.replace("x", op.draft.cast(op.take("x"), op.resultType().dataType));
  if (const DataType type = op.resultType().dataType;
      type == DataType::Int32 || type == DataType::Bool) {
    op.set("in_dtype", dataTypeCode(type));
    op.set("out_dtype", dataTypeCode(type));
  }
  reduce(op);
}

/// Paddle 2 rounds this quotient towards zero, which makes no difference once the remainder is
/// gone.
void floorDivide(OpConversion& op) {
  const Type& type = op.resultType();
  if (type.dataType != DataType::Int32 && type.dataType != DataType::Int64) {
    throw NoEquivalent{"divides other than 32-bit or 64-bit integers"};
  }
  const Ref x = op.take("x");
  const Ref y = op.take("y");
  const Ref rest = binary(op.draft, "elementwise_mod", x, y, type);
  const Ref multiple = binary(op.draft, "elementwise_sub", x, rest, type);
  op.setResult(binary(op.draft, "elementwise_floordiv", multiple, y, type));
}

/// Paddle 2 rounds a half away from zero, and Paddle 3 to the even neighbour.
void round(OpConversion& op) {
  Draft& draft = op.draft;
  const Ref x = op.take("x");
  const Type& type = op.resultType();
  if (isComplex(type.dataType)) throw NoEquivalent{"computes complex numbers"};
  if (!isFloatingPoint(type.dataType)) return op.setResult(unary(draft, "assign", x));
  const Ref away = unary(draft, "round", x);
  const Ref isHalf = compare(
      draft, "equal", unary(draft, "abs", binary(draft, "elementwise_sub", x, away, type)), 0.5);
  const Ref even =
      unary(draft, "scale", unary(draft, "round", unary(draft, "scale", x, {{"scale", 0.5}})),
            {{"scale", 2}});
  op.setResult(
      draft.emit("where", {{"Condition", {isHalf}}, {"X", {even}}, {"Y", {away}}}, {}, type));
}

/// Paddle 2 has no kernel that leaves integers as they are.
void toWholeNumber(OpConversion& op) {
  if (isFloatingPoint(op.resultType().dataType)) return op.translate();
  op.setResult(unary(op.draft, "assign", op.take("x")));
}

/// Paddle 2 can only put 0 below the threshold.
void thresholdedRelu(OpConversion& op) {
  const double below = op.op.real("value").value_or(0);
  op.takeAttribute("value");
  if (below == 0) return op.translate();
  op.takeAttribute("threshold");
  const Ref x = op.take("x");
  const Ref keeps = compare(op.draft, "greater_than", x, op.op.real("threshold").value_or(1));
  const Ref other = unary(op.draft, "fill_any_like", x, {{"value", below}});
  op.setResult(op.draft.emit("where", {{"Condition", {keeps}}, {"X", {x}}, {"Y", {other}}}, {},
                             op.resultType()));
}

/// Only Paddle 3 keeps a number that is just at the threshold.
void hardshrink(OpConversion& op) {
  const Attribute* threshold = op.takeAttribute("threshold");
  if (threshold == nullptr || !threshold->real()) throw NoEquivalent{"has no threshold"};
  const Ref x = op.take("x");
  const Ref keeps =
      compare(op.draft, "greater_equal", unary(op.draft, "abs", x), *threshold->real());
  op.setResult(binary(op.draft, "elementwise_mul", x,
                      op.draft.cast(keeps, op.resultType().dataType), op.resultType()));
}

/// Paddle 2 has no stable sort. Sorting again by run of equal values and position gives one.
void argsort(OpConversion& op) {
  Draft& draft = op.draft;
  const Attribute* stable = op.takeAttribute("stable");
  op.translate();
  const Type& type = op.resultType(1);
  if (stable == nullptr || stable->integer() == 0 || type.dims.empty()) return;
  const std::int64_t axis = op.op.integer("axis").value_or(-1);
  const Type flags = draft.tensor(DataType::Bool, type.dims);
  const Ref sorted = op.result(0);
  const Ref before = unary(draft, "roll", sorted, {{"axis", axis}, {"shifts", 1}});
  const Ref isNumber = binary(draft, "logical_or", binary(draft, "equal", sorted, sorted, flags),
                              binary(draft, "equal", before, before, flags), flags);
  const Ref starts = binary(draft, "logical_and", binary(draft, "not_equal", sorted, before, flags),
                            isNumber, flags);
  const Ref run = unary(draft, "cumsum", draft.cast(starts, DataType::Int64), {{"axis", axis}});
  const Ref base = number(draft, DataType::Int64, std::int64_t{1} << 31U);
  const Ref key = binary(draft, "elementwise_add",
                         binary(draft, "elementwise_mul", run, base, type), op.result(1), type);
  const Ref ordered = draft.temporary("argsort", type);
  draft.add({"argsort",
             {{"X", {key}}},
             {{"Out", {ordered}}, {"Indices", {draft.temporary("argsort", type)}}}},
            {{"axis", axis}});
  op.setResult(binary(draft, "elementwise_mod", ordered, base, type), 1);
}

void vectorNorm(OpConversion& op) {
  if (op.peek("x") && op.typeOf(op.peek("x")).dims.empty())
    throw NoEquivalent{"takes the norm of a scalar, which Paddle 2 refuses"};
  op.translate();
}

void determinant(OpConversion& op) {
  if (!isFloatingPoint(op.resultType().dataType)) throw NoEquivalent{"computes complex numbers"};
  op.translate();
}

/// With `gelsy`, only Paddle 2 gives residuals.
void leastSquares(OpConversion& op) {
  op.translate();
  const Type& residuals = op.resultType(1);
  if (op.op.text("driver") != "gelsy" || residuals.kind != VarKind::DenseTensor) return;
  const std::array<std::int64_t, 1> none{0};
  op.setResult(fill(op.draft, op.draft.tensor(residuals.dataType, none), {.value = 0}), 1);
  op.draft[op.result(1)].empty = true;
}

/// `where` does not broadcast.
void maskedFill(OpConversion& op) {
  Draft& draft = op.draft;
  const Type& type = op.resultType();
  const Ref x = op.take("x");
  const Ref mask = op.take("mask");
  const Ref value = draft.cast(op.take("value"), type.dataType);
  const Type flags = draft.tensor(DataType::Bool, type.dims);
  const Ref none = draft.emit("fill_any_like", {{"X", {x}}},
                              {{"value", 0}, {"dtype", dataTypeCode(DataType::Bool)}},
                              draft.tensor(DataType::Bool, op.typeOf(x).dims));
  const Ref chosen = binary(draft, "logical_or", none, mask, flags);
  const auto spread = [&](Ref var) {
    if (type.dims.empty()) return var;
    return draft.emit("expand_v2", {{"X", {var}}, {"Shape", {shapeOf(draft, chosen)}}},
                      {{"shape", std::vector<std::int64_t>(type.dims.size(), -1)}}, type);
  };
  op.setResult(draft.emit(
      "where", {{"Condition", {chosen}}, {"X", {spread(value)}}, {"Y", {spread(x)}}}, {}, type));
}

void swiglu(OpConversion& op) {
  Draft& draft = op.draft;
  const Type& type = op.resultType();
  Refs halves{op.take("x"), op.peek("y")};
  op.takeAll("y");
  if (!halves.back()) {
    const Ref whole = halves.front();
    halves = {draft.temporary("split", type), draft.temporary("split", type)};
    draft.add({"split", {{"X", {whole}}}, {{"Out", halves}}},
              {{"num", 2}, {"axis", std::ssize(type.dims) - 1}});
  }
  const Ref gate = draft.emit("silu", {{"X", {halves.front()}}}, {}, op.typeOf(halves.front()));
  op.setResult(binary(draft, "elementwise_mul", gate, halves.back(), type));
}

constexpr auto kMathRows = std::to_array<Row>({
    {"all", reduce},
    {"amax", reduce},
    {"amin", reduce},
    {"any", reduce},
    {"argsort", argsort},
    {"ceil", toWholeNumber},
    {"det", determinant},
    {"floor", toWholeNumber},
    {"floor_divide", floorDivide},
    {"hardshrink", hardshrink},
    {"lstsq", leastSquares},
    {"masked_fill", maskedFill},
    {"max", reduce},
    {"mean", reduce},
    {"min", reduce},
    {"p_norm", vectorNorm},
    {"prod", reduce},
    {"rint", round},
    {"round", round},
    {"slogdet", determinant},
    {"sum", sum},
    {"swiglu", swiglu},
    {"thresholded_relu", thresholdedRelu},
});

}  // namespace

std::span<const Row> mathAdapters() { return kMathRows; }

Ref unary(Draft& draft, std::string_view type, Ref x, std::initializer_list<Setting> settings) {
  return draft.emit(type, {{"X", {x}}}, settings, draft[x].type);
}

Ref binary(Draft& draft, std::string_view type, Ref x, Ref y, const Type& result) {
  return draft.emit(type, {{"X", {x}}, {"Y", {y}}}, {}, result);
}

Ref compare(Draft& draft, std::string_view type, Ref x, double bound) {
  const Type& own = draft[x].type;
  const Ref other = fill(
      draft, draft.tensor(own.dataType, std::vector<std::int64_t>(own.dims.empty() ? 0 : 1, 1)),
      {.value = bound});
  return binary(draft, type, x, other, draft.tensor(DataType::Bool, own.dims));
}

}  // namespace proglint::to_desc
