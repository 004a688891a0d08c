#include <array>

#include "report/memory/advice.h"

namespace proglint {
namespace {

/// In the order of IdleCause.
constexpr std::array<std::string_view, 5> kIdleCauseNames{"unused-input", "dead-op", "shape-only",
                                                          "output", "kept"};

/// The members that only one kind of advice has.
struct ChangeWriter {
  JsonWriter& json;
  const Program& program;

  void operator()(const BatchAdvice& advice) const { json.field("batch", advice.batch); }
  void operator()(const PrecisionAdvice& /*advice*/) const {}
  void operator()(const CombinedAdvice& /*advice*/) const {}
  void operator()(const ShardingAdvice& advice) const { json.field("ranks", advice.ranks); }

  void operator()(const SizesAdvice& advice) const {
    json.key("inputs").beginArray();
    for (const auto& [input, dims] : advice.inputs)
      json.beginObject()
          .field("name", program[input].displayName())
          .key("shape")
          .array(dims)
          .endObject();
    json.endArray();
  }

  void operator()(const RecomputeAdvice& advice) const {
    json.field("flops", advice.flops).field("forward_flops", advice.forwardFlops);
    json.field("random", advice.drawsAgain).key("checkpoints").beginArray();
    for (const VarId var : advice.checkpoints) json.value(program[var].name);
    json.endArray().key("segments").beginArray();
    for (const Segment& segment : advice.segments) {
      json.beginObject().fieldOrNull("layer", segment.layer);
      json.field("first", segment.begin).field("last", segment.end - 1).endObject();
    }
    json.endArray();
  }

  void operator()(const IdleAdvice& advice) const {
    json.field("cause", kIdleCauseNames[static_cast<std::size_t>(advice.cause)]);
    json.key("tensors").beginArray();
    for (const IdleTensor& tensor : advice.tensors) {
      json.beginObject().field("name", program[tensor.var].name).field("bytes", tensor.bytes);
      json.field("last_use", tensor.lastUse).field("last", tensor.last).endObject();
    }
    json.endArray();
  }
};

}  // namespace

void writeAdvice(JsonWriter& json, Facts& facts) {
  json.newline().key("advice").beginArray();
  for (const AdviceItem& item : facts.get<MemoryAdvice>().items) {
    const AdviceWords words = wordsFor(facts, item);
    json.newline().beginObject().field("kind", words.kind).field("summary", words.summary);
    json.field("saved_bytes", item.savedBytes).field("bytes", item.bytes).field("fits", item.fits);
    json.key("details").array(words.details);
    std::visit(ChangeWriter{json, facts.program}, item.change);
    json.endObject();
  }
  json.endArray();
}

}  // namespace proglint
