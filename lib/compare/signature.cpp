#include "compare/signature.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/interface.h"
#include "ir/builder.h"
#include "load/file_kind.h"
#include "load/json_tree.h"
#include "load/load_error.h"
#include "support/files.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

using JsonKind = JsonNode::Kind;

std::vector<PortSignature> portSignatures(const Program& program, std::span<const Port> ports) {
  std::vector<PortSignature> signatures;
  for (const Port& port : ports) {
    const Type& type = program[port.var].type;
    PortSignature& signature = signatures.emplace_back(
        PortSignature{.name = std::string(port.name), .dataType = type.dataType, .op = port.op});
    if (!program.isPir()) signature.lodLevel = type.lodLevel;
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

UsageError badSavedSummary(std::string_view file, std::string_view cause) {
  return UsageError{fmt::format(
      "cannot read the interface in {}: {}; write it with `proglint summary --format json`", file,
      cause)};
}

std::vector<PortSignature> savedPorts(const JsonNode& list, std::string_view file) {
  if (!list.is(JsonKind::Array)) throw badSavedSummary(file, "it lists no inputs and outputs");
  std::vector<PortSignature> ports;
  for (const JsonNode& entry : list.elements()) {
    const auto dims = entry["shape"].elements();
    PortSignature port{std::string(entry["name"].text()), dataTypeNamed(entry["dtype"].text())};
    // A slip in a hand edit must not turn a check off.
    if (!entry["name"].is(JsonKind::String) ||
        (!entry["dtype"].is(JsonKind::Null) && port.dataType == DataType::Unknown) ||
        (!entry["shape"].is(JsonKind::Null) && !entry["shape"].is(JsonKind::Array)) ||
        !std::ranges::all_of(dims, [](const JsonNode& dim) { return dim.is(JsonKind::Integer); })) {
      throw badSavedSummary(
          file, fmt::format("the entry `{}` has a bad name, dtype or shape", port.name));
    }
    if (entry["lod_level"].isWhole()) port.lodLevel = entry["lod_level"].integer();
    if (entry["shape"].is(JsonKind::Array)) {
      auto& shape = port.shape.emplace();
      for (const JsonNode& dim : dims) shape.push_back(std::max<std::int64_t>(dim.integer(), -1));
    }
    ports.push_back(std::move(port));
  }
  return ports;
}

/// The number of last components that two paths share. Extensions do not count, so that a model
/// may change its format, except to break a tie.
std::ptrdiff_t pathLikeness(std::string_view left, std::string_view right) {
  const auto stem = [](std::string_view path) {
    return fromPath(toPath(path).lexically_normal().replace_extension());
  };
  const std::string leftStem = stem(left);
  const std::string rightStem = stem(right);
  const auto one = split(leftStem, '/');
  const auto other = split(rightStem, '/');
  const std::ptrdiff_t shared =
      std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
  const bool sameExtension = toPath(left).extension() == toPath(right).extension();
  return shared == 0 ? 0 : 2 * shared + (sameExtension ? 1 : 0);
}

const JsonNode* savedEntryFor(std::span<const JsonNode> entries, std::string_view programPath) {
  if (entries.size() == 1) return entries.data();
  const JsonNode* best = nullptr;
  std::ptrdiff_t most = 0;
  for (const JsonNode& entry : entries) {
    const std::ptrdiff_t likeness = pathLikeness(entry["path"].text(), programPath);
    if (likeness >= most) best = likeness > most ? &entry : nullptr;
    most = std::max(most, likeness);
  }
  return best;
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

std::optional<ModelSignature> readSavedSignature(const std::string& file,
                                                 std::string_view programPath) {
  const std::string text = readFile(toPath(file));
  if (const FileKind kind = identifyFile(text); kind != FileKind::OtherJson) {
    throw badSavedSummary(file, fmt::format("it is {}", describe(kind).description));
  }
  Arena arena;
  JsonNode root;
  try {
    root = parseJsonTree(text, arena, arena);
  } catch (const LoadError& error) {
    throw badSavedSummary(file,
                          fmt::format("its JSON is malformed at line {}", error.line.value_or(1)));
  } catch (const LimitExceeded& error) {
    throw badSavedSummary(file, error.what());
  }
  const auto entries = root["files"].elements();
  if (entries.empty()) throw badSavedSummary(file, "it describes no program");
  const JsonNode* entry = savedEntryFor(entries, programPath);
  if (entry == nullptr) return std::nullopt;
  return ModelSignature{savedPorts((*entry)["inputs"], file),
                        savedPorts((*entry)["outputs"], file)};
}

}  // namespace proglint
