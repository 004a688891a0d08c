#include "analysis/deletion/eager_deletion.h"
#include "report/check/listing.h"
#include "semantics/layers.h"
#include "semantics/shown_roles.h"
#include "support/json_writer.h"

namespace proglint {
namespace {

void writeVariableNames(JsonWriter& json, const Program& program, std::span<const VarId> vars) {
  json.beginArray();
  for (const VarId var : vars) json.value(program[var].name);
  json.endArray();
}

void writeSlots(JsonWriter& json, const Program& program, std::span<const Slot> slots) {
  json.beginObject();
  for (const Slot& slot : slots) {
    if (!slot.fromAttribute) writeVariableNames(json.key(slot.name), program, slot.vars);
  }
  json.endObject();
}

void writeListedOp(JsonWriter& json, Facts& facts, const Op& op) {
  const Program& program = facts.program;
  const auto role = facts.get<ShownRoles>().of(op.id);
  json.newline().beginObject().field("index", op.index).field("type", op.type);
  json.fieldOrNull("layer", layerOf(op));
  json.key("roles").array(role ? role->names() : std::vector<std::string_view>());
  writeSlots(json.key("inputs"), program, op.inputs);
  writeSlots(json.key("outputs"), program, op.outputs);
  writeVariableNames(json.key("frees"), program, facts.get<EagerDeletion>().frees(op.id));
  if (!op.writes.empty() && !program[op.writes.front()].label.empty()) {
    json.field("name", program[op.writes.front()].label);
  }
  if (!op.subBlocks.empty()) {
    json.key("blocks").beginArray();
    for (const BlockId block : op.subBlocks) json.value(block.index());
    json.endArray();
  }
  json.endObject();
}

}  // namespace

std::string jsonListing(Facts& facts) {
  std::string out;
  JsonWriter json(out);
  json.key("blocks").beginArray();
  for (const Block& block : facts.program.blocks) {
    const bool hasParent = block.parent && block.id.index() != 0;
    json.newline().beginObject().field("index", block.id.index());
    json.field("parent", hasParent ? std::optional(block.parent.index()) : std::nullopt);
    json.key("ops").beginArray();
    for (const Op& op : block.ops) writeListedOp(json, facts, op);
    json.endArray().endObject();
  }
  json.endArray().newline().key("parameter_gradients").beginArray();
  for (const ParameterGradient& pair : facts.get<Roles>().pairs()) {
    json.beginObject().field("parameter", pair.parameterName);
    json.field("gradient", pair.gradientName).endObject();
  }
  json.endArray().field("roles_inferred", facts.get<ShownRoles>().areInferred());
  return out;
}

}  // namespace proglint
