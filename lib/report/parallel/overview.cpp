#include <fmt/format.h>

#include "analysis/parallel/dependency_graph.h"
#include "analysis/parallel/optimizer_fusion.h"
#include "analysis/parallel/schedule.h"
#include "report/parallel/report.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::parallel {
namespace {

std::string countText(std::optional<std::int64_t> count) {
  return count ? std::to_string(*count) : "?";
}

std::string sizeText(std::optional<std::int64_t> bytes) {
  return bytes ? formatBytes(*bytes) : "an unknown size";
}

std::string parameterList(std::span<const Gradient> gradients, std::size_t shown) {
  std::vector<std::string_view> names;
  for (const Gradient& gradient : gradients) names.push_back(gradient.parameter);
  return quotedList(names, shown);
}

class Overview {
 public:
  Overview(std::string& out, Facts& facts, const Replication& replication, const Style& style)
      : out_(out), facts_(facts), replication_(replication), style_(style) {}

  void graph() {
    const auto& graph = facts_.get<DependencyGraph>();
    const auto& schedule = facts_.get<EarliestSchedule>();
    heading("on " + counted(replication_.devices, "device"));
    line("versions", fmt::format("{} on each device", graph.versionCount()));
    line("edges", fmt::format("{} write-after-read, {} write-after-write",
                              graph.count(EdgeKind::WriteAfterRead),
                              graph.count(EdgeKind::WriteAfterWrite)));
    if (schedule.opCount == 0) return line("schedule", "block 0 runs no op");
    line("critical path",
         fmt::format("{} of the {} that block 0 runs", schedule.criticalPath.size(),
                     counted(schedule.opCount, "op")));
    line("widest level",
         fmt::format("{} at once, at level {}", counted(schedule.widestOps.size(), "op"),
                     schedule.widestLevel));
  }

  void gradients() {
    if (const std::string_view reason = whyNoGradients(facts_); !reason.empty()) {
      return line("gradients",
                  fmt::format("none, so fusion and all-reduce do not apply: {}", reason));
    }
    const auto& found = facts_.get<Gradients>();
    line("gradients",
         fmt::format("{} dense, {} sparse{}", found.dense.size(), found.sparse.size(),
                     found.sparse.empty() ? "" : " (" + parameterList(found.sparse, 3) + ")"));
    traffic();
    const auto& optimizer = facts_.get<OptimizerFusion>();
    line("optimizer", optimizer.type.empty() ? "not fused: " + optimizer.obstacle
                                             : fmt::format("{} {} ops fuse into one",
                                                           optimizer.opCount, optimizer.type));
    const FusionPlan& fusion = replication_.fusion;
    if (fusion.buffers.empty()) return;
    line("pinned", counted(fusion.pinned.size(), "gradient") + " in " +
                       counted(fusion.buffers.size(), "buffer") + ", excluded from memory reuse");
    if (fusion.unsized.empty()) return;
    line("cannot fuse",
         "every member needs a fixed size above 0, which is missing for the gradient of " +
             parameterList(fusion.unsized, 3));
  }

  void separation() {
    if (replication_.separable) line("separable", "yes, each device can run on its own");
    if (!replication_.separable) {
      line("separable", replication_.devices == 1 ? fmt::format("no: {}", kOneDevice) : "no");
    }
    for (const Tie& tie : facts_.get<Separation>().ties) {
      const Op& op = facts_.program[tie.op];
      line("", fmt::format("{} ({}block {}, op {})", describeTie(facts_.program, tie),
                           tie.count > 1 ? "first: " : "", op.block.index(), op.index));
    }
    line("last batch", std::string(lastBatch()));
  }

  void groups() {
    const auto& all = replication_.fusion.groups;
    if (!all.empty()) heading("fusion groups, one all-reduce each");
    for (const FusionGroup& group : all) {
      out_ +=
          fmt::format("  {:>4}  {:8} {:>10}  ", &group - all.data(), dataTypeName(group.dataType),
                      group.elements ? sizeText(bytesOf(group.elements, group.dataType)) : "?");
      appendWrapped(out_, parameterList(group.members, group.members.size()), kGroupIndent);
    }
  }

  void buffer(const FusedBuffer& fused) {
    heading("buffer " + printable(fused.name));
    out_ +=
        fmt::format("  {}, {} elements, {}{}\n", dataTypeName(fused.dataType),
                    countText(fused.elements), sizeText(bytesOf(fused.elements, fused.dataType)),
                    fused.persistable ? ", persistable" : "");
    out_ += style_.paint(style_.dim, "      offset    elements  gradient") + '\n';
    for (const BufferMember& member : fused.members) {
      out_ +=
          fmt::format("  {:>10}  {:>10}  ", countText(member.offset), countText(member.elements));
      appendPrintable(out_, facts_.program[member.gradient.var].displayName());
      if (!formatRules(facts_.program).declaresVariables)
        appendPrintable(out_ += " of ", member.gradient.parameter);
      out_ += '\n';
    }
  }

 private:
  static constexpr std::size_t kValueIndent = 17;
  static constexpr std::size_t kGroupIndent = 29;

  void heading(const std::string& text) { out_ += '\n' + style_.paint(style_.bold, text) + '\n'; }

  void line(std::string_view label, const std::string& text) {
    out_ += fmt::format("  {:{}}", label, kValueIndent - 2);
    appendWrapped(out_, text, kValueIndent);
  }

  void traffic() {
    if (replication_.devices == 1) return line("all-reduces", fmt::format("none: {}", kOneDevice));
    const bool own = replication_.hasOwnCollectives;
    if (own && replication_.unfused.count == 0) {
      return line("all-reduces",
                  "none for gradients: the program has its own collectives, so Paddle adds none");
    }
    line("all-reduces", fmt::format("{} per step{}, {} with fusion", replication_.unfused.count,
                                    own ? " in the program" : "", replication_.fused.count));
    line("traffic",
         fmt::format("{} per step, fused or not; in a ring each device sends {}",
                     sizeText(replication_.unfused.bytes), sizeText(replication_.ringBytes)));
    if (replication_.traffic && replication_.topology.devicesPerNode > 0) {
      line("", (replication_.topology.hierarchical ? "hierarchically, " : "") +
                   describeTraffic(*replication_.traffic));
    }
    if (replication_.communicators.size() < 2) return;
    for (const auto& [ring, unfused, fused] : replication_.communicators) {
      line(fmt::format("ring {}", ring),
           fmt::format("{} on {}; with fusion {} on {}", counted(unfused.count, "all-reduce"),
                       sizeText(unfused.bytes), fused.count, sizeText(fused.bytes)));
    }
  }

  std::string_view lastBatch() {
    const std::string_view choice = facts_.get<ReadOps>().lastBatch();
    if (choice.empty()) return "does not apply: there is no read op";
    if (choice == "drop") return "dropped if it does not reach every device";
    return replication_.separable || replication_.devices == 1
               ? "kept"
               : "kept by the read ops, which works only in a separable program";
  }

  std::string& out_;
  Facts& facts_;
  const Replication& replication_;
  const Style& style_;
};

}  // namespace

std::string_view whyNoGradients(Facts& facts) {
  if (!facts.get<Gradients>().empty()) return "";
  const auto& roles = facts.get<Roles>();
  if (roles.kind() == ProgramKind::Inference) return "this is an inference program";
  if (roles.kind() == ProgramKind::Startup) return "this is a startup program";
  if (!formatRules(facts.program).listsGradients)
    return "there is no optimizer op to show which values are gradients";
  return roles.anyOpHasOne() ? "no backward op of block 0 lists one in op_role_var"
                             : "the ops have no op_role, which Paddle needs to find gradients";
}

std::string describeTie(const Program& program, const Tie& tie) {
  const bool one = tie.count == 1;
  if (tie.kind == Tie::Kind::Gradients) {
    return fmt::format("{} {} exchanged", counted(tie.count, "gradient"), one ? "is" : "are");
  }
  return fmt::format("{} {} {} with other devices", tie.count, program[tie.op].type,
                     one ? "op communicates" : "ops communicate");
}

std::string describeTraffic(const Traffic& traffic) {
  std::string within = "all devices together send " + formatBytes(traffic.withinNodes);
  if (traffic.betweenNodes == 0) return within;
  return fmt::format("{} within nodes and {} between them", within,
                     formatBytes(traffic.betweenNodes));
}

void appendOverview(std::string& out, Facts& facts, const Replication& replication,
                    const Style& style) {
  Overview overview(out, facts, replication, style);
  overview.graph();
  overview.gradients();
  overview.separation();
}

void appendFusionListing(std::string& out, Facts& facts, const Replication& replication,
                         const Style& style) {
  Overview overview(out, facts, replication, style);
  overview.groups();
  for (const FusedBuffer& buffer : replication.fusion.buffers) overview.buffer(buffer);
}

}  // namespace proglint::parallel
