#include "report/summary/summary.h"

#include <algorithm>

#include "analysis/sidecars/sidecars.h"
#include "load/byte_census.h"
#include "semantics/format_rules.h"
#include "targets/verdict.h"

namespace proglint {
namespace {

void writeParameterTotals(JsonWriter& json, const ParameterTotals& totals) {
  json.field("count", totals.count).field("elements", totals.elements);
  json.field("bytes", totals.bytes).field("unsized", totals.unsized);
}

std::string_view statusOfWeights(const Weights& weights) {
  if (weights.matchProgram()) return "matching";
  return weights.hasLfsPointer() ? "lfs-pointer" : "mismatching";
}

void writeWeightsSummary(JsonWriter& json, const Weights& weights) {
  json.newline().key("weights");
  if (!weights.found()) {
    json.value(nullptr);
    return;
  }
  json.beginObject().field("path", weights.location.path);
  json.field("layout", weights.isCombined() ? "combined" : "separate");
  json.field("bytes", weights.pointerSize.value_or(weights.fileBytes));
  json.field("status", statusOfWeights(weights)).endObject();
}

void writeLimits(JsonWriter& json, Facts& facts) {
  json.newline().key("limits").beginArray();
  for (const SizeLimit& limit : facts.get<SizeLimits>().all) {
    json.newline().beginObject().field("input", facts.program[limit.input].displayName());
    json.field("axis", limit.axis).field("min", limit.least).field("max", limit.most);
    json.field("multiple_of", limit.multipleOf);
    json.fieldOrNull("fixed_by", limit.fixedBy ? facts.program[limit.fixedBy].type : "")
        .endObject();
  }
  json.endArray();
}

void writeLayers(JsonWriter& json, const Summary& summary) {
  json.newline().field("flops", summary.total.flops).key("layers").beginArray();
  for (const LayerCost& layer : summary.layers) {
    json.newline().beginObject().fieldOrNull("layer", layer.layer);
    json.field("parameters", layer.parameters).field("flops", layer.flops).endObject();
  }
  json.endArray();
}

}  // namespace

Summary::Summary(Facts& facts)
    : signature(signatureOf(facts)),
      targets(acceptingTargets(facts.program)),
      sizes(deployedSizes(facts)),
      layers(layerCosts(facts, Shapes(facts, sizes))) {
  for (const LayerCost& layer : layers) total.add(layer);
  const Program& program = facts.program;
  for (const std::string_view type : program.opTypes) opCounts.emplace_back(type, 0);
  for (const Op& op : program.ops) ++opCounts[op.typeIndex].second;
  std::ranges::sort(opCounts, [](const auto& left, const auto& right) {
    return left.second != right.second ? left.second > right.second : left.first < right.first;
  });
  for (const Parameter& parameter : facts.get<Parameters>().all) {
    const Type& type = program[parameter.var].type;
    parametersByType[type.dataType].add(type);
  }
  const ByteCensus census = censusOf(program);
  byteParts = {
      {"call_stacks", "call stacks", census.callStacks},
      {"attributes", census.callStacks > 0 ? "other attributes" : "attributes", census.attributes},
      {"slots", formatRules(program).inputsNoun, census.slots},
      {"declarations", "declarations", census.declarations},
      {"op_versions", "op versions", census.opVersions},
      {"whitespace", "whitespace", census.whitespace},
      {"other", "op types, framing", census.other}};
  for (const BytePart& part : byteParts) byteTotal += part.bytes;
}

std::string summaryJson(Facts& facts, const Summary& summary) {
  const Program& program = facts.program;
  std::string text;
  JsonWriter json(text);
  json.field("exporter", program.exporterRelease()).field("version", program.version);
  writeSignatureJson(json, summary.signature);
  writeLimits(json, facts);
  json.newline().field("block_count", program.blocks.size()).field("op_count", program.ops.size());
  json.key("op_counts").beginObject();
  for (const auto& [type, count] : summary.opCounts) json.newline().field(type, count);
  json.endObject().newline().key("parameters").beginObject();
  writeParameterTotals(json, facts.get<Parameters>().totals);
  json.key("by_dtype").beginObject();
  for (const auto& [type, totals] : summary.parametersByType) {
    writeParameterTotals(json.newline().key(dataTypeName(type)).beginObject(), totals);
    json.endObject();
  }
  writeWeightsSummary(json.endObject().endObject(), facts.get<Weights>());
  json.key("sidecars").beginArray();
  for (const SidecarFile& sidecar : facts.sidecars) json.value(sidecar.path);
  writeLayers(json.endArray(), summary);
  json.newline().field("file_bytes", program.fileBytes).key("bytes").beginObject();
  for (const auto& part : summary.byteParts) json.field(part.key, part.bytes);
  json.endObject().newline().key("targets").array(summary.targets);
  return text;
}

}  // namespace proglint
