#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>
#include <vector>

#include "edit/adapters/to_desc/adapters.h"
#include "edit/attribute_values.h"
#include "ops/traits.h"
#include "support/contains.h"

namespace proglint::to_desc {
namespace {

using Numbers = std::vector<std::int64_t>;

/// A ProgramDesc's bounds have 32 bits, and one beyond a tensor's end stands for that end.
constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();

/// -1 if it is not known.
std::int64_t sizeAlong(std::span<const std::int64_t> dims, std::int64_t axis) {
  if (axis < 0) axis += std::ssize(dims);
  return axis >= 0 && axis < std::ssize(dims) ? dims[axis] : -1;
}

Numbers takeBounds(OpConversion& op, std::string_view name) {
  const Attribute known = op.constant(op.take(name));
  if (!known.reals().empty()) throw NoEquivalent{"has bounds that are not integers"};
  Numbers bounds(known.integers().begin(), known.integers().end());
  for (std::int64_t& bound : bounds) bound = std::clamp(bound, -kMost, kMost);
  return bounds;
}

/// Paddle 2 fails on a forward slice that ends before it starts, where Paddle 3 takes nothing.
void requireEndAfterStart(const OpConversion& op) {
  const Ref x = op.peek("x") ? op.peek("x") : op.peek("input");
  if (!op.isConstant(op.peek("starts")) || !op.isConstant(op.peek("ends")) || !x) return;
  const Attribute starts = op.constant(op.peek("starts"));
  const Attribute ends = op.constant(op.peek("ends"));
  const auto axes = op.op.integers("axes");
  for (std::size_t i = 0;
       i < std::min({axes.size(), starts.integers().size(), ends.integers().size()}); ++i) {
    const std::int64_t size = sizeAlong(op.typeOf(x).dims, axes[i]);
    const auto position = [&](std::int64_t bound) {
      return bound < 0 && size >= 0 ? std::max<std::int64_t>(0, bound + size) : bound;
    };
    const std::int64_t start = position(starts.integers()[i]);
    const std::int64_t end = position(ends.integers()[i]);
    // An index of -1 is written as the slice from -1 to 0.
    const bool isIndex =
        starts.integers()[i] == -1 && ends.integers()[i] == 0 && !op.peek("strides");
    if (end < start && (end < 0) == (start < 0) && !isIndex)
      throw NoEquivalent{"ends before it starts, which makes Paddle 2 fail"};
  }
}

void slice(OpConversion& op) {
  requireEndAfterStart(op);
  // The attributes then hold no bound at all, so no size may be inferred from them.
  if (!op.isConstant(op.peek("starts")) || !op.isConstant(op.peek("ends"))) {
    op.takeAttribute("infer_flags");
    op.set("infer_flags", Numbers(op.op.integers("axes").size(), -1));
  }
  for (const std::string_view name : {"starts", "ends"}) {
    if (op.isConstant(op.peek(name))) op.set(name, takeBounds(op, name));
  }
  op.translate();
}

std::span<const std::int64_t> constantSteps(const OpConversion& op, std::string_view name) {
  if (!op.isConstant(op.peek(name))) {
    throw NoEquivalent{"has computed steps, and the releases differ on negative ones"};
  }
  const Attribute known = op.constant(op.peek(name));
  return std::get<std::span<const std::int64_t>>(
      castValue(known.value, AttributeType::Longs, op.draft.arena)
          .value_or(std::span<const std::int64_t>()));
}

bool anyNegative(std::span<const std::int64_t> numbers) {
  return std::ranges::any_of(numbers, [](std::int64_t number) { return number < 0; });
}

/// Paddle 2 reads the bounds of a backward step in another way, so those axes are flipped first.
void stepForward(OpConversion& op) {
  const auto axes = op.op.integers("axes");
  if (!op.isConstant(op.peek("starts")) || !op.isConstant(op.peek("ends"))) {
    throw NoEquivalent{"steps backward between computed bounds"};
  }
  Numbers starts = takeBounds(op, "starts");
  Numbers ends = takeBounds(op, "ends");
  Numbers steps = takeBounds(op, "strides");
  Numbers flipped;
  for (std::size_t i = 0; i < std::min({axes.size(), starts.size(), ends.size(), steps.size()});
       ++i) {
    if (steps[i] > 0) continue;
    // Paddle 3.0 wrote this for "to the first element", and 3.3 reads it as "to the last".
    if (ends[i] == -1)
      throw NoEquivalent{"steps backward to -1, which Paddle's releases treat differently"};
    flipped.push_back(axes[i]);
    starts[i] = -1 - starts[i];
    ends[i] = -1 - ends[i];
    steps[i] = -steps[i];
  }
  const Ref x = op.take("x");
  op.replace("x", op.draft.emit("flip", {{"X", {x}}}, {{"axis", flipped}}, op.typeOf(x)));
  for (const auto& [name, numbers] :
       {std::pair("starts", starts), std::pair("ends", ends), std::pair("strides", steps)}) {
    const Type list = op.draft.tensor(DataType::Int64, Numbers{std::ssize(numbers)});
    op.replace(name, spellOut(op.draft, list, {.value = std::span<const std::int64_t>(numbers)}));
  }
}

bool mayStartPastEnd(const OpConversion& op) {
  if (!op.isConstant(op.peek("starts")) || !op.peek("x")) return true;
  const Attribute starts = op.constant(op.peek("starts"));
  const auto axes = op.op.integers("axes");
  for (std::size_t i = 0; i < std::min(axes.size(), starts.integers().size()); ++i) {
    const std::int64_t size = sizeAlong(op.typeOf(op.peek("x")).dims, axes[i]);
    if (starts.integers()[i] > (size < 0 ? 1 : size)) return true;
  }
  return false;
}

/// From a start past the end, Paddle 2's `strided_slice` takes elements that are not there. Its
/// `slice` takes none, so where that can happen the range is cut out first.
void stridedSlice(OpConversion& op) {
  const auto axes = op.op.integers("axes");
  op.set("infer_flags", Numbers(axes.size(), 1));
  if (anyNegative(constantSteps(op, "strides"))) stepForward(op);
  if (!mayStartPastEnd(op)) return slice(op);
  const Numbers steps = takeBounds(op, "strides");
  op.setType("slice");
  slice(op);
  const Type& type = op.resultType();
  op.draft[op.result()].type = op.draft.tensor(type.dataType, Numbers(type.dims.size(), -1));
  op.setResult(op.draft.emit("strided_slice", {{"Input", {op.result()}}},
                             {{"axes", axes},
                              {"starts", Numbers(axes.size(), 0)},
                              {"ends", Numbers(axes.size(), kMost)},
                              {"strides", steps},
                              {"infer_flags", Numbers(axes.size(), 1)}},
                             type));
}

void setValue(OpConversion& op) {
  if (anyNegative(constantSteps(op, "steps"))) {
    throw NoEquivalent{"steps backward, where the releases read the bounds differently"};
  }
  requireEndAfterStart(op);
  const Ref x = op.take("x");
  const DataType type = op.typeOf(x).dataType;
  if (type == DataType::Int8 || type == DataType::UInt8 || type == DataType::Int16)
    throw NoEquivalent{
        fmt::format("assigns {}, which a ProgramDesc's `set_value` refuses", dataTypeName(type))};
  op.replace("x", x);
  op.set("dtype", dataTypeCode(type));
  // Paddle 2.6 and the converters each spell a list of values in their own way.
  if (const Attribute* values = op.takeAttribute("values")) {
    const Attribute* shape = op.takeAttribute("shape");
    if (shape == nullptr || values->type == AttributeType::Unknown) {
      throw NoEquivalent{"has a value that is not a real number"};
    }
    const Type made = op.draft.tensor(type, shape->integers());
    op.setInput("ValueTensor", {elementCount(made.dims) == 1 ? fill(op.draft, made, *values)
                                                             : spellOut(op.draft, made, *values)});
  }
  op.translate();
}

bool mayBeNegative(const OpConversion& op, Ref index) {
  return op.isConstant(index) ? anyNegative(op.constant(index).integers())
                              : !op.draft[index].nonNegative;
}

/// Only Paddle 3 counts a negative index from the end. It is into `count` axes, from `axis` on.
void wrapIndex(OpConversion& op, std::string_view operand, std::int64_t axis, std::int64_t count) {
  Draft& draft = op.draft;
  const Ref index = op.take(operand);
  op.replace(operand, index);
  if (!mayBeNegative(op, index) || count == 0) return;
  const Ref x = op.peek(op.op.inputs.front().name);
  if (!x || count < 0) throw NoEquivalent{"has an index of unknown depth"};
  if (axis < 0) axis += std::ssize(op.typeOf(x).dims);
  if (op.typeOf(x).dims.empty()) return;
  const bool isScalar = op.typeOf(index).dims.empty();
  const Ref sizes = draft.emit("slice", {{"Input", {shapeOf(draft, x)}}},
                               {{"axes", 0},
                                {"starts", axis},
                                {"ends", axis + count},
                                {"infer_flags", 1},
                                {"decrease_axis", Numbers(isScalar ? 1 : 0, 0)}},
                               draft.tensor(DataType::Int32, Numbers(isScalar ? 0 : 1, count)));
  const DataType type = op.typeOf(index).dataType;
  Ref limit = draft.cast(sizes, type);
  // Paddle 2 cannot broadcast over an empty index, such as that of no detections.
  if (count == 1 && !elementCount(op.typeOf(index).dims)) {
    limit = draft.emit("fill_constant",
                       {{"ValueTensor", {limit}}, {"ShapeTensor", {shapeOf(draft, index)}}},
                       {{"dtype", dataTypeCode(type)}}, op.typeOf(index));
  }
  op.replace(operand,
             draft.emit("elementwise_mod", {{"X", {index}}, {"Y", {limit}}}, {}, op.typeOf(index)));
}

void alongAxis(OpConversion& op) {
  wrapIndex(op, op.peek("indices") ? "indices" : "index", op.op.integer("axis").value_or(0), 1);
  op.translate();
}

void gather(OpConversion& op) {
  const Ref axis = op.peek("axis");
  if (!op.isConstant(axis) || op.constant(axis).integers().size() != 1) {
    throw NoEquivalent{"has a computed axis"};
  }
  std::int64_t chosen = op.constant(axis).integers().front();
  if (const Ref x = op.peek("x"); x && chosen < 0) chosen += std::ssize(op.typeOf(x).dims);
  op.take("axis");
  op.set("axis", chosen);
  wrapIndex(op, "index", chosen, 1);
  op.translate();
}

void byCoordinates(OpConversion& op) {
  const Ref index = op.peek("index");
  wrapIndex(op, "index", 0,
            index && !op.typeOf(index).dims.empty() ? op.typeOf(index).dims.back() : -1);
  op.translate();
}

constexpr auto kIndexingRows = std::to_array<Row>({
    {"gather", gather},
    {"gather_nd", byCoordinates},
    {"index_add", alongAxis},
    {"index_select", alongAxis},
    {"put_along_axis", alongAxis},
    {"scatter", alongAxis},
    {"scatter_nd_add", byCoordinates},
    {"set_value", setValue},
    {"set_value_with_tensor", setValue},
    {"slice", slice},
    {"strided_slice", stridedSlice},
    {"take_along_axis", alongAxis},
});

}  // namespace

std::span<const Row> indexingAdapters() { return kIndexingRows; }

bool isExactInAnyType(std::string_view pirName) {
  return onlyMovesElements(pirName) ||
         isOneOf(pirName, {"argsort", "isfinite", "isinf", "isnan", "masked_select", "maximum",
                           "minimum", "take_along_axis", "tril", "triu", "where"});
}

bool onlyMovesElements(std::string_view pirName) {
  return isOneOf(pirName, {"assign", "embedding", "expand", "flatten", "flip", "gather",
                           "gather_nd", "index_select", "reshape", "roll", "slice", "squeeze",
                           "strided_slice", "tile", "transpose", "unsqueeze"});
}

void noteSigns(OpConversion& op) {
  const std::string_view name = plainName(op.op);
  if (op.op.inputs.empty()) return;
  if (isOneOf(name, {"argmax", "argmin", "nonzero", "shape", "shape64"}))
    op.draft[op.result()].nonNegative = true;
  if (isOneOf(name, {"topk", "argsort"})) op.draft[op.result(1)].nonNegative = true;
  const Ref first = op.peek(op.op.inputs.front().name);
  if (first && op.draft[first].nonNegative && elementBytes(op.resultType().dataType) >= 4 &&
      (name == "cast" || (onlyMovesElements(name) && name != "embedding"))) {
    op.draft[op.result()].nonNegative = true;
  }
}

}  // namespace proglint::to_desc
