#include <fmt/compile.h>
#include <fmt/format.h>

#include <iterator>

#include "analysis/parallel/dependency_graph.h"
#include "analysis/parallel/schedule.h"
#include "ops/traits.h"
#include "report/parallel/report.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::parallel {
namespace {

/// Graphviz refuses a very long string, and nobody could read it.
constexpr std::size_t kLongestDotLabel = 200;

/// For the inside of a quoted label, where Graphviz also expands `\N` and `&amp;`.
void appendDotText(std::string& out, std::string_view text) {
  for (const char letter : printable(text.substr(0, kLongestDotLabel))) {
    if (letter == '"' || letter == '\\') out += '\\';
    out += letter;
    if (letter == '&') out += "amp;";
  }
  if (text.size() > kLongestDotLabel) out += "...";
}

class DotWriter {
 public:
  DotWriter(std::string& out, Facts& facts)
      : out_(out),
        facts_(facts),
        program_(facts.program),
        critical_(program_.ops.size()),
        criticalBefore_(program_.ops.size()) {
    OpId previous;
    for (const OpId op : facts.get<EarliestSchedule>().criticalPath) {
      critical_[op] = true;
      criticalBefore_[op] = previous;
      previous = op;
    }
  }

  void block(const Block& drawn) {
    const bool nested = drawn.id != program_.topBlock().id;
    if (nested) {
      out_ += fmt::format("  subgraph cluster_{0} {{\n  label=\"block {0}", drawn.id.index());
      if (drawn.owner) {
        const Op& owner = program_[drawn.owner];
        out_ += fmt::format(", run by op {} of block {}", owner.index, owner.block.index());
      }
      out_ += "\"; color=gray\n";
    }
    for (const Op& op : drawn.ops) node(op);
    if (nested) out_ += "  }\n";
  }

  void edge(const Edge& drawn) {
    fmt::format_to(std::back_inserter(out_), FMT_COMPILE("  op{} -> op{} [label=\""),
                   drawn.from.index(), drawn.to.index());
    appendDotText(out_, nameOnEdge(program_, drawn));
    if (drawn.kind != EdgeKind::Data || drawn.version > 1) {
      fmt::format_to(std::back_inserter(out_), FMT_COMPILE(" v{}"), drawn.version);
    }
    out_ += '"';
    if (drawn.kind == EdgeKind::WriteAfterRead) out_ += ", style=dashed, color=royalblue";
    if (drawn.kind == EdgeKind::WriteAfterWrite) out_ += ", style=dotted, color=darkorange";
    if (criticalBefore_[drawn.to] == drawn.from) out_ += ", penwidth=2.5";
    out_ += "]\n";
  }

  /// The all-reduces that Paddle would add, between the gradients' ops and the updates.
  void impliedAllReduces(const std::vector<FusionGroup>& groups) {
    const auto& graph = facts_.get<DependencyGraph>();
    IdMap<VarId, const FusionGroup*> groupOf(program_.variables.size());
    for (const FusionGroup& group : groups) {
      const auto number = &group - groups.data();
      out_ += fmt::format("  group{0} [label=\"all-reduce {0}\", shape=ellipse, fillcolor={1}]\n",
                          number, "lightpink");
      for (const Gradient& member : group.members) {
        groupOf[member.var] = &group;
        const auto writers = graph.writers(member.var);
        const bool listed = formatRules(program_).listsGradients;
        if (!listed && writers.empty()) continue;
        const OpId producer = listed ? member.op : writers.front();
        out_ += fmt::format("  op{} -> group{} [color=crimson]\n", producer.index(), number);
      }
    }
    for (const Update& update : facts_.get<Updates>().all) {
      if (groupOf[update.gradient] == nullptr) continue;
      out_ += fmt::format("  group{} -> op{} [color=crimson]\n",
                          groupOf[update.gradient] - groups.data(), update.op.index());
    }
  }

 private:
  void node(const Op& op) {
    fmt::format_to(std::back_inserter(out_), FMT_COMPILE("  op{} [label=\"{} "), op.id.index(),
                   op.index);
    appendDotText(out_, op.name);
    out_.append("\", fillcolor=").append(colorOf(op));
    out_ += critical_[op.id] ? ", penwidth=2.5]\n" : "]\n";
  }

  std::string_view colorOf(const Op& op) {
    if (op.is(Trait::Reduces)) return "lightpink";
    const RoleMask role = facts_.get<Roles>().of(op.id).value_or(RoleMask());
    if (role.has(RoleMask::Backward)) return "lightblue";
    return role.has(RoleMask::Optimize) ? "palegreen" : "white";
  }

  std::string& out_;
  Facts& facts_;
  const Program& program_;
  IdMap<OpId, bool> critical_;
  IdMap<OpId, OpId> criticalBefore_;
};

}  // namespace

std::string replicationDot(Facts& facts, const Replication& replication, std::string_view path) {
  std::string out = "digraph program {\n  label=\"";
  appendDotText(out, path);
  out += fmt::format(
      ": the graph of each of {}\\nsolid: data, dashed: write after read, dotted: write after "
      "write, bold: critical path\"\n",
      counted(replication.devices, "device"));
  out +=
      "  labelloc=t; fontname=Helvetica; ranksep=0.3\n"
      "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11]\n"
      "  edge [fontname=Helvetica, fontsize=9]\n";
  DotWriter writer(out, facts);
  for (const Block& block : facts.program.blocks) writer.block(block);
  for (const Edge& edge : facts.get<DependencyGraph>().edges()) writer.edge(edge);
  if (replication.devices > 1 && replication.ownReductions == 0) {
    writer.impliedAllReduces(replication.fusion.groups);
  }
  return out + "}\n";
}

}  // namespace proglint::parallel
