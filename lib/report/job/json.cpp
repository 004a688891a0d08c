#include "report/job/report.h"
#include "report/parallel/report.h"
#include "support/json_writer.h"

namespace proglint::job {
namespace {

std::optional<std::int64_t> unlessNegative(std::int64_t number) {
  return number < 0 ? std::nullopt : std::optional(number);
}

void writeStep(JsonWriter& json, const Step& step) {
  const Call& call = *step.call;
  const bool isMessage = call.what.isMessage();
  json.newline().beginObject().field("kind", isMessage ? "message" : exchangeName(call.what.kind));
  json.field("op_type", call.site.type).field("rank", step.rank);
  json.field("block", call.site.block).field("op", call.site.op);
  json.fieldOrNull("layer", call.site.layer).fieldOrNull("variable", call.tensor);
  json.key("parameters").array(call.parameters);
  json.fieldOrNull("dtype", call.dataType == DataType::Unknown ? "" : dataTypeName(call.dataType));
  call.hasShape ? json.key("shape").array(call.dims) : json.field("shape", nullptr);
  json.field("bytes", step.bytes).fieldOrNull("reduction", reductionName(call.what.reduction));
  json.field("root", unlessNegative(isMessage ? -1 : call.what.partner));
  json.field("from", unlessNegative(step.from)).field("to", unlessNegative(step.to));
  json.field("conditional", call.guard != nullptr).endObject();
}

void writeGroup(JsonWriter& json, const GroupSchedule& schedule) {
  const Group& group = *schedule.group;
  json.newline().beginObject().field("ring", group.ring).key("ranks").array(group.ranks);
  json.field("source", groupSourceName(group.source)).field("certain", group.certain);
  json.field("bytes", schedule.bytes);
  parallel::writeTraffic(json, schedule.traffic);
  json.key("collectives").beginArray();
  for (const Step& step : schedule.steps) writeStep(json, step);
  json.endArray().endObject();
}

void writeRank(JsonWriter& json, const Job::Rank& rank, const std::optional<RankMemory>& memory) {
  json.newline().beginObject().field("rank", rank.number).field("path", rank.path);
  json.fieldOrNull("startup", rank.startupPath).key("memory");
  if (memory) {
    json.beginObject().field("parameter_bytes", memory->parameterBytes);
    json.field("peak_bytes", memory->peakBytes);
    json.field("needed_bytes", memory->parameterBytes + memory->peakBytes);
    json.field("exact", memory->exact).endObject();
  } else {
    json.value(nullptr);
  }
  json.endObject();
}

}  // namespace

std::string jobJson(const JobFacts& facts, std::span<const GroupSchedule> schedules) {
  std::string out;
  JsonWriter json(out);
  json.beginObject().key("ranks").beginArray();
  for (std::size_t i = 0; i < facts.ranks.size(); ++i)
    writeRank(json, facts.job.ranks[i], facts.ranks[i]->memory);
  json.endArray().newline().key("groups").beginArray();
  for (const GroupSchedule& schedule : schedules) writeGroup(json, schedule);
  json.endArray().endObject();
  return out;
}

}  // namespace proglint::job
