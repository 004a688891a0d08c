#include <algorithm>
#include <array>
#include <vector>

#include "edit/adapters/to_desc/adapters.h"
#include "edit/attribute_values.h"

namespace proglint::to_desc {
namespace {

using Numbers = std::vector<std::int64_t>;

void shape(OpConversion& op) {
  op.setResult(op.draft.cast(shapeOf(op.draft, op.take("input")), op.resultType().dataType));
}

void cast(OpConversion& op) {
  const Ref from = op.take("x");
  const DataType to = op.resultType().dataType;
  op.replace("x", from);
  op.set("in_dtype", dataTypeCode(op.typeOf(from).dataType));
  op.translate();
  const Attribute known = op.constant(from);
  if (known.integers().empty() || (to != DataType::Int32 && to != DataType::Int64)) return;
  const AttributeType list = to == DataType::Int32 ? AttributeType::Ints : AttributeType::Longs;
  op.draft[op.result()].constant =
      castValue(known.value, list, op.draft.arena).value_or(Attribute::Value());
}

/// PIR makes a list of sizes by stacking single numbers.
void stack(OpConversion& op) {
  const Refs members = op.takeAll("x");
  op.setInput("X", members);
  op.translate();
  const auto isFixedNumber = [&](Ref var) {
    return op.typeOf(var).dims.empty() && !op.draft[var].overwritten;
  };
  if (!std::ranges::all_of(members, isFixedNumber)) return;
  DraftVariable& out = op.draft[op.result()];
  out.elements = members;
  Numbers all;
  for (const Ref member : members) {
    const Attribute known = op.constant(member);
    if (known.integers().size() != 1) return;
    all.push_back(known.integers().front());
  }
  out.constant = copyValue(all, op.draft.arena);
}

void withSizes(OpConversion& op) {
  if (!op.op.inputs.empty()) narrowSizes(op, op.op.inputs.back().name);
  op.translate();
}

void requireFewAxes(const OpConversion& op) {
  constexpr std::size_t kMostAxes = 6;
  if (op.draft.forms.release.majorVersion() < 3 && op.resultType().dims.size() > kMostAxes)
    throw NoEquivalent{"gives more than 6 axes, which Paddle 2 refuses"};
}

void repeat(OpConversion& op) {
  requireFewAxes(op);
  withSizes(op);
}

void unsqueeze(OpConversion& op) {
  requireFewAxes(op);
  op.translate();
}

/// `target_shape` alone would fix the sizes that were known at the export.
void expandAs(OpConversion& op) {
  if (!op.peek("y")) return op.translate();
  const Ref like = op.take("y");
  op.takeAttribute("target_shape");
  op.setType("expand_v2");
  op.set("shape", Numbers(op.typeOf(like).dims.size(), -1));
  if (!op.typeOf(like).dims.empty()) op.setInput("Shape", {shapeOf(op.draft, like)});
  op.translate();
}

constexpr auto kShapeRows = std::to_array<Row>({
    {"cast", cast},
    {"expand", repeat},
    {"expand_as", expandAs},
    {"reshape", withSizes},
    {"shape", shape},
    {"shape64", shape},
    {"stack", stack},
    {"tile", repeat},
    {"unsqueeze", unsqueeze},
});

}  // namespace

std::span<const Row> shapeAdapters() { return kShapeRows; }

Ref shapeOf(Draft& draft, Ref tensor) {
  const std::array<std::int64_t, 1> rank{std::ssize(draft[tensor].type.dims)};
  return draft.emit("shape", {{"Input", {tensor}}}, {}, draft.tensor(DataType::Int32, rank));
}

void narrowSizes(OpConversion& op, std::string_view operand) {
  const Ref sizes = op.peek(operand);
  if (sizes && !op.isConstant(sizes)) op.replace(operand, op.draft.cast(sizes, DataType::Int32));
}

}  // namespace proglint::to_desc
