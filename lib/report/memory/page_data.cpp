#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "analysis/advice/op_layers.h"
#include "analysis/deletion/eager_deletion.h"
#include "load/desc/call_stack.h"
#include "ops/traits.h"
#include "report/memory/report.h"
#include "semantics/execution_order.h"
#include "semantics/interface.h"
#include "semantics/storage.h"
#include "support/json_writer.h"

namespace proglint {
namespace {

/// Texts that many ops share are written once, and ops give their positions.
class SharedTexts {
 public:
  std::optional<std::size_t> positionOf(std::string_view text) {
    if (text.empty()) return std::nullopt;
    const auto [entry, isNew] = positions_.try_emplace(std::string(text), texts_.size());
    if (isNew) texts_.push_back(entry->first);
    return entry->second;
  }

  [[nodiscard]] const std::vector<std::string_view>& all() const { return texts_; }

 private:
  std::map<std::string, std::size_t> positions_;
  std::vector<std::string_view> texts_;
};

void writePageOps(JsonWriter& json, Facts& facts) {
  const Program& program = facts.program;
  const auto& order = facts.get<ExecutionOrder>();
  const auto writeNames = [&](std::string_view key, std::span<const VarId> vars) {
    json.key(key).beginArray();
    for (const VarId var : vars) {
      if (var) json.value(program[var].displayName());
    }
    json.endArray();
  };
  SharedTexts texts;
  json.key("ops").beginArray();
  for (const OpId id : order.ops()) {
    const Op& op = program[id];
    const OpLayers::Layer& layer = facts.get<OpLayers>().of(id);
    const auto frame = userFrameOf(op);
    json.newline()
        .beginObject()
        .field("type", op.type)
        .field("layer", texts.positionOf(layer.name));
    if (layer.isNear) json.field("near", true);
    if (frame)
      json.field("source", texts.positionOf(fmt::format("{}:{}", frame->file, frame->line)));
    if (order.lastStep(id) != order.step(id)) json.field("end", order.lastStep(id));
    writeNames("writes", op.writes);
    writeNames("frees", facts.get<EagerDeletion>().frees(id));
    json.endObject();
  }
  json.endArray().newline().key("texts").array(texts.all());
  // PIR starts with an op for each parameter, which would fill half of a chart.
  const auto isSource = [&](OpId id) { return program[id].is(Trait::Feed, Trait::Parameter); };
  json.field("sources", std::ranges::find_if_not(order.ops(), isSource) - order.ops().begin());
}

/// For each tensor, the step that makes it and the one that `check` lists as freeing it. With
/// control flow these are not the ends of its lifetime, which take in the op's blocks.
void writePageLives(JsonWriter& json, Facts& facts, const MemoryUsage& usage) {
  const Program& program = facts.program;
  const auto& order = facts.get<ExecutionOrder>();
  const auto& storage = facts.get<Storage>();
  IdMap<VarId, std::optional<std::uint32_t>> makers(program.variables.size());
  // By the buffer, and the step at which the freeing op ends.
  std::map<std::pair<VarId, std::uint32_t>, std::pair<std::uint32_t, VarId>> frees;
  for (const OpId id : order.ops()) {
    for (const VarId var : program[id].writes) {
      if (auto& maker = makers[storage.memory(var)]; !maker) maker = order.step(id);
    }
    for (const VarId var : facts.get<EagerDeletion>().frees(id))
      frees.try_emplace({storage.memory(var), order.lastStep(id)}, order.step(id), var);
  }
  json.newline().key("lives").beginArray();
  for (std::size_t i = 0; i < usage.tensors.size(); ++i) {
    const VarId var = usage.tensors[i].var;
    json.beginObject().field("made", makers[var]);
    if (const auto found = frees.find({var, usage.buffers[i].last}); found != frees.end()) {
      const auto [step, name] = found->second;
      json.field("freed", step);
      if (name != var) json.field("alias", program[name].displayName());
    }
    json.endObject();
  }
  json.endArray();
}

}  // namespace

std::string memoryPageData(Facts& facts, const MemoryEstimate& estimate) {
  std::string out = memoryJson(facts, estimate) + ",";
  JsonWriter json(out);
  writePageOps(json, facts);
  writePageLives(json, facts, estimate.usage);
  json.key("outputs").beginArray();
  for (const Port& port : facts.get<Interface>().outputs)
    json.beginObject()
        .field("tensor", facts.program[port.var].name)
        .field("name", port.name)
        .endObject();
  json.endArray();
  if (!estimate.resident) json.field("why_no_resident", whyNoResidentMemory(facts, estimate.usage));
  json.key("part_labels").beginObject();
  for (const ResidentPartName& part : kResidentParts) json.field(part.key, part.label);
  json.endObject();
  return out;
}

}  // namespace proglint
