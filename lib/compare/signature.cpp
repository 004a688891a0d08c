#include "compare/signature.h"

#include <fmt/format.h>

#include <algorithm>

#include "semantics/format_rules.h"
#include "semantics/interface.h"

namespace proglint {
namespace {

std::vector<PortSignature> portSignatures(const Program& program, std::span<const Port> ports) {
  std::vector<PortSignature> signatures;
  for (const Port& port : ports) {
    const Type& type = program[port.var].type;
    PortSignature& signature = signatures.emplace_back(
        PortSignature{.name = std::string(port.name), .dataType = type.dataType, .op = port.op});
    if (formatRules(program).declaresVariables) signature.lodLevel = type.lodLevel;
    if (!type.hasShape) continue;
    auto& shape = signature.shape.emplace();
    for (const std::int64_t dim : type.dims) shape.push_back(std::max<std::int64_t>(dim, -1));
  }
  return signatures;
}

/// A ProgramDesc that was not exported has no feed ops, but marks what `static.data` made.
std::vector<Port> markedInputs(const Program& program) {
  std::vector<Port> inputs;
  for (const VarId id : program.topBlock().variables) {
    const Variable& var = program[id];
    if (var.needCheckFeed && !var.persistable && !var.supersededBy)
      inputs.push_back({OpId(), id, var.name});
  }
  return inputs;
}

}  // namespace

std::string PortSignature::typeText() const {
  if (dataType == DataType::Unknown && !shape) return "no declared type";
  return std::string(dataTypeName(dataType)) + (shape ? formatDims(*shape) : "") +
         (lodLevel > 0 ? fmt::format(", LoD level {}", *lodLevel) : "");
}

ModelSignature signatureOf(Facts& facts) {
  const auto& ports = facts.get<Interface>();
  const bool exported = !ports.inputs.empty() || !ports.outputs.empty();
  return {portSignatures(facts.program, exported ? ports.inputs : markedInputs(facts.program)),
          portSignatures(facts.program, ports.outputs)};
}

void writePortJson(JsonWriter& json, const std::optional<PortSignature>& port) {
  if (!port) {
    json.value(nullptr);
    return;
  }
  json.beginObject().field("name", port->name);
  json.fieldOrNull("dtype",
                   port->dataType == DataType::Unknown ? "" : dataTypeName(port->dataType));
  port->shape ? json.key("shape").array(*port->shape) : json.field("shape", nullptr);
  json.field("lod_level", port->lodLevel).endObject();
}

void writeSignatureJson(JsonWriter& json, const ModelSignature& signature) {
  json.newline().key("inputs").beginArray();
  for (const PortSignature& port : signature.inputs) writePortJson(json.newline(), port);
  json.endArray().newline().key("outputs").beginArray();
  for (const PortSignature& port : signature.outputs) writePortJson(json.newline(), port);
  json.endArray();
}

}  // namespace proglint
