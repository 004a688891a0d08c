// Ops that broadcast their operands against each other.

#include <algorithm>
#include <array>
#include <functional>

#include "analysis/shapes/functions/families.h"
#include "ops/traits.h"
#include "support/contains.h"

namespace proglint::shapes {
namespace {

/// A ProgramDesc's `axis` says where the dims of the shorter operand start among the other's.
Dims broadcastAtAxis(Call& call, const Tensor& x, const Tensor& y) {
  const std::int64_t axis = call.op.integer("axis").value_or(-1);
  if (axis == -1) return broadcast(call, x, y);
  const bool xLonger = x.rank() >= y.rank();
  const auto rank = static_cast<std::int64_t>(std::max(x.rank(), y.rank()));
  Dims shorter = xLonger ? y.dims : x.dims;
  const std::int64_t spare = rank - std::ssize(shorter);
  // Paddle does not look at the axis of operands that have one shape.
  if (spare == 0 && std::ranges::equal(x.dims, y.dims, std::not_fn(differ))) {
    return broadcast(call, x, y);
  }
  if (spare == 0 && axis != 0) {
    call.refuse("axis", "has axis {}, but {} and {} have the same rank", axis, call.show(x),
                call.show(y));
  }
  const std::int64_t start =
      axis < 0 && axis >= -rank && !call.op.is(Trait::Compares) ? spare + axis + 1 : axis;
  if (start < 0 || start > rank) {
    call.refuse("axis", "has axis {}, where {} cannot be lined up with {}", axis, call.show(x),
                call.show(y));
  }
  // Dims of 1 may hang over the end.
  if (start > spare) shorter = shorter.view().first(rank - start);
  for (std::int64_t i = start; i < spare; ++i) shorter.add(1);
  return xLonger ? broadcast(call, x, x.dims, y, shorter) : broadcast(call, x, shorter, y, y.dims);
}

DataType commonType(Call& call, const Tensor& x, const Tensor& y) {
  if (x.dataType >= DataType::Complex64 || y.dataType >= DataType::Complex64) {
    return std::max(x.dataType, y.dataType);
  }
  return sharedType(call, x, y);
}

template <class Number>
std::optional<bool> compared(std::string_view op, Number a, Number b) {
  if (op == "equal" || op == "not_equal") return (a == b) == (op == "equal");
  if (op == "less_than" || op == "greater_equal") return (a < b) == (op == "less_than");
  if (op == "greater_than" || op == "less_equal") return (a > b) == (op == "greater_than");
  if (op == "logical_and") return a != 0 && b != 0;
  if (op == "logical_or") return a != 0 || b != 0;
  return std::nullopt;
}

/// What one known operand, or an upper bound, decides.
std::optional<bool> comparedInPart(std::string_view op, Dim a, Dim b) {
  if (op == "logical_and" && (a.is(0) || b.is(0))) return false;
  if (op == "logical_or" && (a.is(1) || b.is(1))) return true;
  const auto less = isBelow(a, b);
  const auto greater = isBelow(b, a);
  if (less && (op == "less_than" || op == "greater_equal")) return *less == (op == "less_than");
  if (greater && (op == "greater_than" || op == "less_equal"))
    return *greater == (op == "greater_than");
  if ((less == true || greater == true) && (op == "equal" || op == "not_equal"))
    return op == "not_equal";
  return std::nullopt;
}

std::optional<Dim> combined(std::string_view op, Dim a, Dim b) {
  if (isOneOf(op, {"elementwise_add", "add"})) return a + b;
  if (isOneOf(op, {"elementwise_sub", "subtract"})) return a - b;
  if (isOneOf(op, {"elementwise_mul", "multiply"})) return a * b;
  if (isOneOf(op, {"elementwise_max", "maximum"})) return larger(a, b);
  if (isOneOf(op, {"elementwise_min", "minimum"})) return smaller(a, b);
  // Releases round a negative quotient differently.
  const bool divisible = !a.below(0) && !b.below(1);
  if (isOneOf(op, {"elementwise_floordiv", "floor_divide", "elementwise_div", "divide"})) {
    return divisible ? std::optional(a / b) : std::nullopt;
  }
  if (isOneOf(op, {"elementwise_mod", "remainder"}) && divisible) return a - a / b * b;
  const auto truth =
      a.known() && b.known() ? compared(op, a.value(), b.value()) : comparedInPart(op, a, b);
  return truth ? std::optional(Dim(*truth ? 1 : 0)) : std::nullopt;
}

std::optional<double> combined(std::string_view op, double a, double b) {
  if (isOneOf(op, {"elementwise_add", "add"})) return a + b;
  if (isOneOf(op, {"elementwise_sub", "subtract"})) return a - b;
  if (isOneOf(op, {"elementwise_mul", "multiply"})) return a * b;
  if (isOneOf(op, {"elementwise_div", "divide"}) && b != 0) return a / b;
  return compared(op, a, b);
}

/// Empty unless both are known, and one is a single number or they are equally long.
template <class Number>
SmallVector<Number> combinedLists(std::string_view op, std::span<const Number> first,
                                  std::span<const Number> second) {
  SmallVector<Number> results;
  const std::size_t shorter = std::min(first.size(), second.size());
  if (shorter != 1 && first.size() != second.size()) return results;
  for (std::size_t i = 0; i < std::max(first.size(), second.size()); ++i) {
    const auto result = combined(op, first[i % first.size()], second[i % second.size()]);
    if (!result) return {};
    results.add(*result);
  }
  return results;
}

Tensor withCombinedContents(Call& call, const Tensor& result, const Tensor& x, const Tensor& y) {
  if (x.dataType != y.dataType) return result;
  // One operand can decide `and` or `or`, even if nothing is known of the other.
  const DimSpan one = x.values.empty() ? y.values : x.values;
  if (one.size() == 1 && result.ranked && product(result.dims).is(1) &&
      call.name == (one[0].is(0) ? "logical_and" : "logical_or") && (one[0].is(0) || one[0].is(1)))
    return call.holding(result, one);
  if ((x.values.empty() && x.reals.empty()) || (y.values.empty() && y.reals.empty())) return result;
  const auto reals = combinedLists(call.name, x.reals, y.reals);
  if (!reals.empty()) return call.holdingReals(result, reals);
  const Dims values = combinedLists(call.name, x.values, y.values);
  if (!values.empty()) return call.holding(result, values);
  Dims sources = x.values;
  sources.append(y.values);
  return call.holdingUnknown(result, sources);
}

void arithmetic(Call& call) {
  const Tensor x = call.in("X");
  const Tensor y = call.in("Y");
  const Dims dims = broadcastAtAxis(call, x, y);
  call.out(withCombinedContents(call, call.tensor(commonType(call, x, y), dims), x, y));
}

void comparison(Call& call) {
  const Tensor x = call.in("X");
  const Tensor y = call.in("Y");
  const Dims dims =
      call.op.is(Trait::Compares) ? broadcastAtAxis(call, x, y) : broadcast(call, x, y);
  commonType(call, x, y);
  call.out(withCombinedContents(call, call.tensor(DataType::Bool, dims), x, y));
}

void chooseWhere(Call& call) {
  const Tensor x = call.in("X");
  const Tensor y = call.in("Y");
  const Tensor condition = call.in("Condition");
  requireType(call, condition, DataType::Bool);
  requireSameType(call, x, y);
  requireSameShape(call, condition, x);
  const Tensor result = call.tensor(x.dataType, requireSameShape(call, x, y));
  Dims values;
  if (allKnown(condition.values) && x.values.size() == condition.values.size() &&
      y.values.size() == x.values.size()) {
    for (std::size_t i = 0; i < x.values.size(); ++i) {
      values.add(condition.values[i].is(0) ? y.values[i] : x.values[i]);
    }
  }
  call.out(call.holding(result, values));
}

void broadcastThree(Call& call) {
  const bool masked = call.name == "masked_fill";
  const Tensor x = call.in("X");
  const Tensor two = call.tensor(x.dataType, broadcast(call, x, call.in(masked ? "Mask" : "Y")));
  call.out(x.dataType, broadcast(call, two, call.in(masked ? "Value" : "Weight")));
}

/// Paddle passes over empty tensors.
void addAll(Call& call) {
  requireOneDnnType(call, {"float32", "bfloat16"});
  const auto terms = call.list({"X", "inputs"});
  Tensor total = terms.front();
  for (const Tensor& term : terms.subspan(1)) {
    requireSameType(call, total, term);
    if (product(term.dims).is(0) || term.rank() == 0) continue;
    if (product(total.dims).is(0) || total.rank() == 0 || total.kind != VarKind::DenseTensor) {
      total = term;
    } else if (term.kind == VarKind::DenseTensor) {
      requireSameShape(call, total, term);
    }
  }
  call.out(Call::like(total));
}

/// Integers give float64.
void angleOfPoint(Call& call) {
  const Tensor x = call.in({"X1", "x"});
  const Tensor y = call.in({"X2", "y"});
  requireSameType(call, x, y);
  call.out(isFloatingPoint(x.dataType) ? x.dataType : DataType::Float64, broadcast(call, x, y));
}

void gatedUnit(Call& call) {
  const Tensor x = call.in("X");
  if (const auto y = call.optional("Y")) return call.out(x.dataType, requireSameShape(call, x, *y));
  requireRank(call, x, 1, kMaxRank);
  const Dim half = x.dims.back() / 2;
  if (differ(half * 2, x.dims.back()))
    call.conflict(x, "cannot divide the last axis of {} by 2", call.show(x));
  call.out(x.dataType, spliced(x.dims, x.rank() - 1, {half}));
}

void closeness(Call& call) {
  const Tensor x = call.in({"Input", "x"});
  requireSameType(call, x, call.in({"Other", "y"}));
  for (const Key slot : {"Rtol", "Atol"}) {
    if (!call.has(slot)) continue;
    const Tensor tolerance = call.single(slot);
    if (call.name == "isclose") requireType(call, tolerance, DataType::Float64);
    if (tolerance.dataType != DataType::Float32) requireType(call, tolerance, DataType::Float64);
  }
  call.out(DataType::Bool, call.name == "isclose" ? Dims(x.dims) : Dims());
}

void assertion(Call& call) { requireType(call, call.single("Cond"), DataType::Bool); }

/// The operands hold shapes.
void broadcastShapes(Call& call) {
  const Tensor x = ranked(call, "X", 1);
  const Tensor y = ranked(call, "Y", 1);
  const Dims sizes = broadcast(call, x, call.contents(x), y, call.contents(y));
  call.out(call.holding(call.tensor(x.dataType, {std::ssize(sizes)}), sizes));
}

void broadcastAll(Call& call) {
  const auto operands = call.list({"X", "input"});
  Dims dims;
  for (const Tensor& each : operands) dims = broadcast(call, operands[0], dims, each, each.dims);
  SmallVector<Tensor> results;
  for (const Tensor& each : operands) results.add(call.tensor(each.dataType, dims));
  call.outList("Out", results);
}

}  // namespace

Families elementwiseOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"elementwise_add add grad_add elementwise_mul multiply elementwise_div divide "
       "ElementwiseInferMeta trunc_divide copysign",
       arithmetic},
      {"elementwise_sub subtract elementwise_max maximum elementwise_min minimum elementwise_pow "
       "elementwise_mod remainder elementwise_floordiv floor_divide elementwise_fmax fmax "
       "elementwise_fmin fmin elementwise_heaviside heaviside",
       arithmetic, Takes::Numbers},
      {"bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift", arithmetic,
       Takes::BoolsAndIntegers},
      {"equal not_equal less_than less_equal greater_than greater_equal logical_and logical_or "
       "logical_xor",
       comparison},
      {"where", chooseWhere},
      {"lerp masked_fill", broadcastThree},
      {"add_n", addAll, Takes::Numbers},
      {"sum", addAll},
      {"swiglu", gatedUnit, Takes::Floats},
      {"isclose allclose", closeness},
      {"assert", assertion},
      {"shape_broadcast", broadcastShapes},
      {"broadcast_tensors", broadcastAll},
      {"atan2", angleOfPoint, Takes::Numbers},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
