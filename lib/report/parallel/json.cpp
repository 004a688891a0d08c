#include "analysis/parallel/dependency_graph.h"
#include "analysis/parallel/optimizer_fusion.h"
#include "analysis/parallel/schedule.h"
#include "report/parallel/report.h"
#include "support/json_writer.h"

namespace proglint::parallel {
namespace {

class ReplicationWriter {
 public:
  ReplicationWriter(std::string& out, Facts& facts, const Replication& replication)
      : json_(out), facts_(facts), program_(facts.program), replication_(replication) {}

  void write() {
    json_.field("devices", replication_.devices);
    versions();
    dependencies();
    schedule();
    const auto& found = facts_.get<Gradients>();
    json_.newline().key("gradients").beginObject();
    gradients("dense", found.dense);
    gradients("sparse", found.sparse);
    json_.fieldOrNull("reason", whyNoGradients(facts_)).endObject();
    fusion();
    traffic();
    separation();
  }

 private:
  JsonWriter& beginPlace(OpId op) {
    return json_.beginObject()
        .field("block", program_[op].block.index())
        .field("op", program_[op].index);
  }

  void places(std::string_view key, std::span<const OpId> ops) {
    json_.key(key).beginArray();
    for (const OpId op : ops) beginPlace(op).endObject();
    json_.endArray();
  }

  JsonWriter& beginPair(const Gradient& gradient) {
    json_.newline().beginObject().field("parameter", gradient.parameter);
    return json_.field("gradient", program_[gradient.var].displayName());
  }

  void versions() {
    const auto& graph = facts_.get<DependencyGraph>();
    json_.newline().key("versions").beginObject().field("per_device", graph.versionCount());
    json_.key("rewritten").beginArray();
    for (const Variable& var : program_.variables) {
      if (graph.writers(var.id).size() < 2) continue;
      json_.newline().beginObject().field("variable", var.displayName());
      places("writers", graph.writers(var.id));
      json_.endObject();
    }
    json_.endArray().endObject();
  }

  void dependencies() {
    json_.newline().key("dependencies").beginArray();
    for (const Edge& edge : facts_.get<DependencyGraph>().edges()) {
      if (edge.kind == EdgeKind::Data) continue;
      json_.newline().beginObject().key("from");
      beginPlace(edge.from).endObject().key("to");
      beginPlace(edge.to).endObject().field("variable", nameOnEdge(program_, edge));
      json_.field("kind", edgeKindName(edge.kind)).field("version", edge.version).endObject();
    }
    json_.endArray();
  }

  void schedule() {
    const auto& earliest = facts_.get<EarliestSchedule>();
    json_.newline().key("schedule").beginObject().field("ops", earliest.opCount);
    places("critical_path", earliest.criticalPath);
    json_.newline().key("widest_level").beginObject().field("level", earliest.widestLevel);
    places("ops", earliest.widestOps);
    json_.endObject().endObject();
  }

  void gradients(std::string_view key, std::span<const Gradient> pairs) {
    json_.key(key).beginArray();
    for (const Gradient& gradient : pairs) beginPair(gradient).endObject();
    json_.endArray();
  }

  void size(DataType type, std::optional<std::int64_t> elements) {
    json_.field("dtype", dataTypeName(type)).field("elements", elements);
    json_.field("bytes", bytesOf(elements, type));
  }

  void fusion() {
    const FusionPlan& plan = replication_.fusion;
    json_.newline().key("fusion").beginObject().key("groups").beginArray();
    for (const FusionGroup& group : plan.groups) {
      json_.newline().beginObject().key("parameters").beginArray();
      for (const Gradient& member : group.members) json_.value(member.parameter);
      json_.endArray();
      size(group.dataType, group.elements);
      json_.endObject();
    }
    json_.endArray().newline().key("buffers").beginArray();
    for (const FusedBuffer& fused : plan.buffers) buffer(fused);
    json_.endArray().newline().key("pinned").array(plan.pinned);
    gradients("unsized", plan.unsized);
    const auto& optimizer = facts_.get<OptimizerFusion>();
    json_.newline().fieldOrNull("optimizer", optimizer.type);
    json_.fieldOrNull("optimizer_reason", optimizer.obstacle).endObject();
  }

  void buffer(const FusedBuffer& fused) {
    json_.newline().beginObject().field("name", fused.name).field("persistable", fused.persistable);
    size(fused.dataType, fused.elements);
    json_.key("members").beginArray();
    for (const BufferMember& member : fused.members) {
      json_.newline().beginObject().field("name", program_[member.gradient.var].displayName());
      json_.field("parameter", member.gradient.parameter).field("offset", member.offset);
      json_.field("elements", member.elements).endObject();
    }
    json_.endArray().endObject();
  }

  void traffic() {
    json_.newline().key("all_reduces").beginObject();
    json_.field("unfused", replication_.unfused.count).field("fused", replication_.fused.count);
    json_.field("in_program", replication_.ownReductions);
    json_.field("bytes", replication_.unfused.bytes).field("ring_bytes", replication_.ringBytes);
    json_.field("added", !replication_.hasOwnCollectives);
    writeTraffic(json_, replication_.traffic);
    json_.key("communicators").beginArray();
    for (const auto& [ring, unfused, fused] : replication_.communicators) {
      json_.newline().beginObject().field("ring", ring);
      json_.field("unfused", unfused.count).field("unfused_bytes", unfused.bytes);
      json_.field("fused", fused.count).field("fused_bytes", fused.bytes).endObject();
    }
    json_.endArray().endObject();
  }

  void separation() {
    json_.newline().field("separable", replication_.separable).key("reasons").beginArray();
    if (replication_.devices == 1) {
      json_.beginObject().field("block", nullptr).field("op", nullptr).field("op_type", nullptr);
      json_.field("kind", "one-device").field("count", 1).field("message", kOneDevice).endObject();
    }
    for (const Tie& tie : facts_.get<Separation>().ties) {
      json_.newline();
      beginPlace(tie.op).field("op_type", program_[tie.op].type);
      json_.field("kind", tie.kind == Tie::Kind::Gradients ? "gradients" : "communication");
      json_.field("count", tie.count).field("message", describeTie(program_, tie)).endObject();
    }
    json_.endArray().fieldOrNull("last_batch", facts_.get<ReadOps>().lastBatch());
  }

  JsonWriter json_;
  Facts& facts_;
  const Program& program_;
  const Replication& replication_;
};

}  // namespace

void writeTraffic(JsonWriter& json, const std::optional<Traffic>& traffic) {
  json.key("traffic");
  if (!traffic) {
    json.value(nullptr);
    return;
  }
  json.beginObject().field("within_nodes", traffic->withinNodes);
  json.field("between_nodes", traffic->betweenNodes).endObject();
}

std::string replicationJson(Facts& facts, const Replication& replication) {
  std::string out;
  ReplicationWriter(out, facts, replication).write();
  return out;
}

}  // namespace proglint::parallel
