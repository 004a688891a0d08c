#include "report/json_report.h"
#include "report/memory/advice.h"
#include "report/memory/report.h"
#include "rules/unknown_sizes.h"
#include "semantics/execution_order.h"

namespace proglint {
namespace {

void writeValueType(JsonWriter& json, const shapes::Tensor& value) {
  json.field("dtype", dataTypeName(value.dataType)).key("shape").beginArray();
  if (value.kind == VarKind::TensorArray && !value.values.empty())
    json.value(value.values.front().value());
  for (const shapes::Dim dim : value.dims) json.value(dim.value());
  json.endArray();
}

void writeOpPlace(JsonWriter& json, const Program& program, OpId id) {
  const Op* op = id ? &program[id] : nullptr;
  writeJsonPlace(json, op != nullptr ? Place{op->block.index(), op->index} : Place());
  json.fieldOrNull("op_type", op != nullptr ? op->type : "");
}

std::string_view outcomeName(BudgetVerdict::Outcome outcome) {
  if (outcome == BudgetVerdict::Outcome::Unknown) return "unknown";
  return outcome == BudgetVerdict::Outcome::Met ? "met" : "missed";
}

void writeMemoryFigures(JsonWriter& json, const MemoryEstimate& estimate) {
  const MemoryUsage& usage = estimate.usage;
  json.field("parameter_bytes", usage.parameterBytes);
  json.field("optimizer_state_bytes", usage.optimizerStateBytes);
  json.field("gradient_bytes", usage.gradientBytes).field("total_bytes", usage.totalBytes);
  json.field("peak_bytes", usage.peakBytes()).field("needed_bytes", usage.neededBytes());
  json.field("planned_bytes", estimate.plan.bytes);
  json.field("lower_bound_bytes", estimate.plan.lowerBound);
  json.field("upper_bound_bytes", usage.upperBoundBytes());
  json.field("alignment", estimate.alignment).key("budget");
  if (const auto& budget = estimate.budget) {
    json.beginObject().field("bytes", budget->bytes).field("fits", budget->fits());
    json.field("for", budgetFigureName(budget->figure)).field("judged_bytes", budget->judgedBytes);
    json.field("outcome", outcomeName(budget->outcome));
    json.field("largest_batch", budget->largestBatch).endObject();
  } else {
    json.value(nullptr);
  }
}

void writeGrowth(JsonWriter& json, const Program& program, const Growth& growth) {
  json.beginObject().key("parts").beginObject();
  for (const auto& name : kResidentParts) json.field(name.key, growth[name.part]);
  writeOpPlace(json.endObject(), program, growth.op);
  json.endObject();
}

void writeResident(JsonWriter& json, const Program& program,
                   const std::optional<ResidentMemory>& resident) {
  if (!resident) {
    for (const auto* key :
         {"resident_bytes", "resident_plain_bytes", "resident_default_bytes", "resident"})
      json.newline().key(key).value(nullptr);
    return;
  }
  json.newline().field("resident_bytes", resident->bytes());
  json.field("resident_plain_bytes", resident->plain.bytes());
  json.field("resident_default_bytes", resident->byDefault.bytes());
  writeGrowth(json.newline().key("resident").beginObject().key("plain"), program, resident->plain);
  writeGrowth(json.newline().key("default"), program, resident->byDefault);
  json.endObject();
}

void writeMemorySteps(JsonWriter& json, Facts& facts, const MemoryUsage& usage) {
  const auto order = facts.get<ExecutionOrder>().ops();
  json.newline().key("peak");
  if (order.empty()) {
    json.value(nullptr);
  } else {
    const Op& op = facts.program[order[usage.peakStep]];
    writeJsonPlace(json.beginObject().field("step", usage.peakStep), {op.block.index(), op.index});
    json.field("op_type", op.type).endObject();
  }
  json.newline().key("steps").beginArray();
  for (const OpId id : order) {
    writeJsonPlace(json.beginObject(), {facts.program[id].block.index(), facts.program[id].index});
    json.endObject();
  }
  json.endArray().newline().key("alive_bytes").array(usage.aliveBytes);
}

void writeSizedTensors(JsonWriter& json, const Program& program, const MemoryEstimate& estimate) {
  const MemoryUsage& usage = estimate.usage;
  json.newline().key("tensors").beginArray();
  for (std::size_t i = 0; i < usage.tensors.size(); ++i) {
    const Variable& var = program[usage.tensors[i].var];
    const Buffer& buffer = usage.buffers[i];
    json.newline().beginObject().field("name", var.name);
    if (!var.label.empty()) json.field("label", var.label);
    writeValueType(json.field("block", var.block.index()), *usage.tensors[i].value);
    json.field("bytes", buffer.bytes).field("offset", estimate.plan.offsets[i]);
    if (usage.tensors[i].copies != 1) json.field("copies", usage.tensors[i].copies);
    json.field("first", buffer.first).field("last", buffer.last).endObject();
  }
  json.endArray().newline().key("bounded").beginArray();
  for (const SizedTensor& tensor : usage.tensors) {
    if (tensor.bounded) json.value(program[tensor.var].name);
  }
  json.endArray();
}

void writeUnknownTensors(JsonWriter& json, Facts& facts, const MemoryUsage& usage) {
  const Program& program = facts.program;
  json.newline().key("unknown").beginArray();
  for (const UnknownGroup& group : usage.unknown) {
    for (const VarId var : group.vars) json.value(program[var].name);
  }
  json.endArray().newline().key("unknown_causes").beginArray();
  for (const UnknownGroup& group : usage.unknown) {
    const UnknownExplained explained = explainUnknown(facts, usage, group);
    json.newline().beginObject().field("cause", explained.cause).field("reason", explained.reason);
    writeOpPlace(json, program, group.why.op);
    json.fieldOrNull("flag", explained.flag);
    json.key("tensors").beginArray();
    for (const VarId var : group.vars) json.value(program[var].name);
    json.endArray().endObject();
  }
  json.endArray();
}

}  // namespace

std::string memoryJson(Facts& facts, const MemoryEstimate& estimate) {
  const Shapes& shapes = estimate.usage.shapes;
  std::string out;
  JsonWriter json(out);
  writeMemoryFigures(json, estimate);
  writeResident(json, facts.program, estimate.resident);
  json.newline().key("inputs").beginArray();
  for (const VarId var : shapes.inputs()) {
    writeValueType(json.beginObject().field("name", facts.program[var].displayName()),
                   shapes.fed(var));
    json.endObject();
  }
  json.endArray();
  writeMemorySteps(json, facts, estimate.usage);
  writeSizedTensors(json, facts.program, estimate);
  writeUnknownTensors(json, facts, estimate.usage);
  writeAdvice(json, facts);
  return out;
}

}  // namespace proglint
