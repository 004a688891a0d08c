#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "edit/adapters/to_desc/adapters.h"
#include "edit/attribute_values.h"

namespace proglint::to_desc {
namespace {

/// A larger constant is never an attribute.
constexpr std::int64_t kMostKnownElements = 64;

bool isWhole(DataType type) { return type == DataType::Int32 || type == DataType::Int64; }

const Attribute& requireNumbers(const Attribute* value) {
  if (value == nullptr || value->type == AttributeType::Unknown || !value->texts().empty()) {
    throw NoEquivalent{"has a value that is not a real number"};
  }
  return *value;
}

double firstNumber(const Attribute& value) {
  if (!value.reals().empty()) return value.reals().front();
  if (value.integers().empty()) throw NoEquivalent{"has no value"};
  return static_cast<double>(value.integers().front());
}

/// What a tensor of `type` holds after `value` is stored in it; nothing where that is not certain.
Attribute::Value storedAs(DataType type, const Attribute::Value& value, Arena& arena) {
  if (!isWhole(type) && type != DataType::Float32 && type != DataType::Float64) return {};
  const AttributeType whole = type == DataType::Int32 ? AttributeType::Ints : AttributeType::Longs;
  const AttributeType real =
      type == DataType::Float32 ? AttributeType::Floats : AttributeType::Doubles;
  return castValue(value, isWhole(type) ? whole : real, arena).value_or(Attribute::Value());
}

/// `value` is a float, so `str_value` carries the number, which Paddle reads as a double.
struct FillValue {
  explicit FillValue(const Attribute& number) {
    const double exact = firstNumber(number);
    if (!number.integers().empty() && std::abs(exact) > 0x1p53) {
      throw NoEquivalent{"has a value that a ProgramDesc would round"};
    }
    constexpr double kLargestFloat = 0x1.fffffep127;
    rounded = std::isfinite(exact) ? std::clamp(exact, -kLargestFloat, kLargestFloat) : exact;
    rounded = static_cast<float>(rounded);
    const bool isInteger = std::abs(exact) < 0x1p63 &&
                           static_cast<double>(static_cast<std::int64_t>(exact)) == exact &&
                           (exact != 0 || !std::signbit(exact));
    text = isInteger ? std::to_string(static_cast<std::int64_t>(exact)) : fmt::format("{}", exact);
    if (std::isnan(exact)) text = "nan";
  }

  double rounded = 0;
  std::string text;
};

void setFillValue(OpConversion& op, const Attribute& number) {
  const FillValue value(number);
  op.set("value", value.rounded);
  op.set("str_value", std::string_view(value.text));
}

/// The result's type says both again, and Paddle has worked out an undefined `dtype` there.
Type takeType(OpConversion& op) {
  op.takeAttribute("dtype");
  const Attribute* shape = op.takeAttribute("shape");
  return op.draft.tensor(op.resultType().dataType,
                         shape != nullptr ? shape->integers() : op.resultType().dims);
}

void full(OpConversion& op) {
  if (!op.op.inputs.empty()) op.take("output");
  op.setResult(fill(op.draft, takeType(op), requireNumbers(op.takeAttribute("value"))));
}

void fullIntArray(OpConversion& op) {
  const Attribute& elements = requireNumbers(op.takeAttribute("value"));
  op.takeAttribute("dtype");
  const std::array<std::int64_t, 1> dims{std::ssize(elements.integers())};
  op.setResult(spellOut(op.draft, op.draft.tensor(op.resultType().dataType, dims), elements));
}

void assignValue(OpConversion& op) {
  if (!op.op.inputs.empty()) op.take("output");
  op.setResult(spellOut(op.draft, takeType(op), requireNumbers(op.takeAttribute("values"))));
}

void fillFromOperand(OpConversion& op, Ref value) {
  op.takeAttribute("dtype");
  op.set("dtype", dataTypeCode(op.resultType().dataType));
  if (op.isConstant(value)) return setFillValue(op, op.constant(value));
  op.setInput("ValueTensor", {op.draft.cast(value, op.resultType().dataType)});
}

void fullWithTensor(OpConversion& op) {
  fillFromOperand(op, op.take("value"));
  narrowSizes(op, "shape");
  op.translate();
}

void fullLike(OpConversion& op) {
  const Ref value = op.peek("value");
  if (op.isConstant(value) && fitsFloat(op.constant(value).value) &&
      std::isfinite(firstNumber(op.constant(value)))) {
    op.takeAttribute("dtype");
    op.set("dtype", dataTypeCode(op.resultType().dataType));
    return op.translate();
  }
  op.setType("fill_constant");
  fillFromOperand(op, op.take("value"));
  const Ref like = op.take("x");
  if (!op.typeOf(like).dims.empty()) op.setInput("ShapeTensor", {shapeOf(op.draft, like)});
  op.translate();
}

void emptyLike(OpConversion& op) {
  op.takeAttribute("dtype");
  const Type& type = op.resultType();
  op.setResult(op.draft.emit("fill_any_like", {{"X", {op.take("x")}}},
                             {{"value", 0}, {"dtype", dataTypeCode(type.dataType)}}, type));
}

void fullBatchSizeLike(OpConversion& op) {
  setFillValue(op, requireNumbers(op.takeAttribute("value")));
  op.translate();
}

void assignOut(OpConversion& op) {
  op.take("output");
  op.setResult(op.draft.emit("assign", {{"X", {op.take("x")}}}, {}, op.resultType()));
}

/// Paddle 3 counts nothing if the end lies behind the start, where Paddle 2 fails.
void keepEndAhead(OpConversion& op) {
  Draft& draft = op.draft;
  const Ref start = op.peek("start");
  const Ref end = op.peek("end");
  const Ref step = op.peek("step");
  const auto valueOf = [&](Ref var) {
    return op.isConstant(var) ? firstNumber(op.constant(var)) : std::nan("");
  };
  if ((valueOf(end) - valueOf(start)) * valueOf(step) >= 0 ||
      (valueOf(start) <= 0 && valueOf(step) > 0 && draft[end].nonNegative)) {
    return;
  }
  const Type one = draft.tensor(op.typeOf(end).dataType, std::array<std::int64_t, 1>{1});
  const auto pick = [&](std::string_view type) {
    return draft.emit(type, {{"X", {end}}, {"Y", {start}}}, {},
                      op.typeOf(start).dims.empty() ? op.typeOf(end) : one);
  };
  if (op.isConstant(step))
    return op.replace("end", pick(valueOf(step) > 0 ? "elementwise_max" : "elementwise_min"));
  const auto flat = [&](Ref var) {
    return draft.emit("reshape2", {{"X", {var}}}, {{"shape", 1}}, one);
  };
  const Ref rises =
      draft.emit("greater_than", {{"X", {step}}, {"Y", {number(draft, one.dataType, 0)}}}, {},
                 draft.tensor(DataType::Bool, one.dims));
  op.replace("end", draft.emit("where",
                               {{"Condition", {rises}},
                                {"X", {flat(pick("elementwise_max"))}},
                                {"Y", {flat(pick("elementwise_min"))}}},
                               {}, one));
}

/// `range` computes in the type of its operands.
void arange(OpConversion& op) {
  const DataType type = op.resultType().dataType;
  op.takeAttribute("dtype");
  const auto isDouble = [&](std::string_view name) {
    return op.peek(name) && op.typeOf(op.peek(name)).dataType == DataType::Float64;
  };
  if (type == DataType::Float32 && isDouble("start") && isDouble("end") && isDouble("step") &&
      !fitsFloat(op.constant(op.peek("step")).value)) {
    const Ref exact = op.draft.emit(
        "range",
        {{"Start", {op.take("start")}}, {"End", {op.take("end")}}, {"Step", {op.take("step")}}}, {},
        op.draft.tensor(DataType::Float64, op.resultType().dims));
    return op.setResult(op.draft.cast(exact, type));
  }
  for (const std::string_view name : {"start", "end", "step"}) {
    const Ref bound = op.take(name);
    if (op.typeOf(bound).dataType == type) {
      op.replace(name, bound);
      continue;
    }
    const Attribute::Value known = op.constant(bound).value;
    if (op.isConstant(bound) && fitsFloat(known) &&
        storedAs(type, known, op.draft.arena).index() != 0) {
      op.replace(name, number(op.draft, type, known));
    } else if (isWhole(op.typeOf(bound).dataType)) {
      op.replace(name, op.draft.cast(bound, type));
    } else {
      throw NoEquivalent{"counts in another data type than that of its result"};
    }
  }
  keepEndAhead(op);
  op.translate();
}

/// These read a computed shape only if the attribute is empty.
void random(OpConversion& op) {
  if (const Ref shape = op.peek("shape"); shape && !op.isConstant(shape)) op.set("shape", {});
  op.translate();
}

constexpr auto kCreationRows = std::to_array<Row>({
    {"arange", arange},
    {"assign_out", assignOut},
    {"assign_value", assignValue},
    {"empty_like", emptyLike},
    {"full", full},
    {"full_batch_size_like", fullBatchSizeLike},
    {"full_int_array", fullIntArray},
    {"full_like", fullLike},
    {"full_with_tensor", fullWithTensor},
    {"gaussian", random},
    {"randint", random},
    {"uniform", random},
});

}  // namespace

std::span<const Row> creationAdapters() { return kCreationRows; }

Ref fill(Draft& draft, const Type& type, const Attribute& number) {
  const FillValue value(number);
  const Ref out = draft.emit("fill_constant", {},
                             {{"shape", type.dims},
                              {"dtype", dataTypeCode(type.dataType)},
                              {"value", value.rounded},
                              {"str_value", std::string_view(value.text)}},
                             type);
  if (const auto count = elementCount(type.dims); count && *count <= kMostKnownElements) {
    const std::vector<double> all(static_cast<std::size_t>(*count), firstNumber(number));
    draft[out].constant = storedAs(type.dataType, all, draft.arena);
  }
  return out;
}

Ref number(Draft& draft, DataType type, const Attribute::Value& value) {
  return fill(draft, draft.tensor(type, std::array<std::int64_t, 1>{1}), {.value = value});
}

Ref spellOut(Draft& draft, const Type& type, const Attribute& elements) {
  const auto count =
      static_cast<std::int64_t>(elements.integers().size() + elements.reals().size());
  if (elementCount(type.dims) != count) throw NoEquivalent{"has too few or too many values"};
  // The op makes few data types; the others are cast from one that holds them.
  Type made = type;
  std::string_view list = "fp32_values";
  if (type.dataType == DataType::Float64 || type.dataType == DataType::Int64) {
    list = type.dataType == DataType::Int64 ? "int64_values" : "fp64_values";
  } else if (isFloatingPoint(type.dataType)) {
    made.dataType = DataType::Float32;
  } else if (elementBytes(type.dataType) <= 4 && type.dataType != DataType::UInt32) {
    list = "int32_values";
    made.dataType = DataType::Int32;
  } else {
    throw NoEquivalent{fmt::format("makes a tensor of {}", dataTypeName(type.dataType))};
  }
  const Attribute::Value stored = storedAs(made.dataType, elements.value, draft.arena);
  if (stored.index() == 0) throw NoEquivalent{"has a value that its data type cannot hold"};
  if (draft.form("assign_value").typeOf("values") != AttributeType::Unknown) list = "values";
  const Ref out = draft.emit(
      "assign_value", {},
      {{"shape", type.dims}, {"dtype", dataTypeCode(made.dataType)}, {list, stored}}, made);
  draft[out].constant = stored;
  return draft.cast(out, type.dataType);
}

}  // namespace proglint::to_desc
