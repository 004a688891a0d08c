#include <algorithm>
#include <array>
#include <optional>

#include "edit/adapters/rewrite.h"
#include "edit/attribute_values.h"

namespace proglint::rewrites {
namespace {

struct ValueList {
  DataType dataType;
  std::string_view name;
  AttributeType type;
};

constexpr auto kLists = std::to_array<ValueList>({
    {DataType::Bool, "bool_values", AttributeType::Ints},
    {DataType::Float32, "fp32_values", AttributeType::Floats},
    {DataType::Float64, "fp64_values", AttributeType::Doubles},
    {DataType::Int32, "int32_values", AttributeType::Ints},
    {DataType::Int64, "int64_values", AttributeType::Longs},
});

/// The list that holds the op's `values`; nothing if none can.
std::optional<Attribute> typedList(const Op& op, Arena& arena) {
  const auto list = std::ranges::find(kLists, dataTypeFromCode(op.integer("dtype").value_or(-1)),
                                      &ValueList::dataType);
  if (list == kLists.end()) return std::nullopt;
  const Attribute* values = op.attribute("values");
  const auto value =
      castValue(values != nullptr ? values->value : Attribute::Value(), list->type, arena);
  return value ? std::optional(Attribute{list->name, list->type, *value}) : std::nullopt;
}

/// The version says how all ops of the type are spelt, so all change or none.
void respell(const RewriteRound& round, std::string_view type, int firstWithScalars) {
  const Program& program = round.facts.program;
  const auto stored = std::ranges::find(program.opVersions, type, &OpVersion::type);
  if (stored == program.opVersions.end() || stored->version < firstWithScalars ||
      round.target.isOpList() ||
      round.target.profile.number("op-version", type) >= firstWithScalars) {
    return;
  }
  Arena arena;
  std::vector<std::pair<const Op*, Attribute>> lists;
  for (const Op& op : program.ops) {
    if (op.type != type) continue;
    const auto list = typedList(op, arena);
    if (!list) return;
    lists.emplace_back(&op, *list);
  }
  for (const auto& [op, list] : lists) {
    for (const ValueList& other : kLists) {
      if (op->attribute(other.name) == nullptr)
        round.editor.setAttribute(op->id, {other.name, other.type});
    }
    if (!list.holdsNothing()) round.editor.setAttribute(op->id, list);
    round.editor.removeAttribute(op->id, "values");
    round.record(*op, "now stores its values in the attribute for their data type");
  }
  if (!lists.empty()) round.editor.setOpVersion(type, firstWithScalars - 1);
}

}  // namespace

/// Later releases keep these ops' values as scalars of any type, which nothing else reads.
void typedValues(const RewriteRound& round) {
  respell(round, "assign_value", 1);
  respell(round, "set_value", 4);
}

}  // namespace proglint::rewrites
