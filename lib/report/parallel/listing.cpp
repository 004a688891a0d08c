#include <fmt/format.h>

#include <vector>

#include "analysis/parallel/dependency_graph.h"
#include "analysis/parallel/schedule.h"
#include "report/parallel/report.h"
#include "support/text.h"

namespace proglint::parallel {
namespace {

void appendOpLabel(std::string& out, const Op& op) {
  const fmt::format_int index(op.index);
  out.append(index.data(), index.size()) += ' ';
  appendPrintable(out, op.name);
}

/// A line that starts with `lead` and is broken between ops only.
void appendOpRun(std::string& out, const Program& program, std::string_view lead,
                 std::span<const OpId> ops, std::string_view separator) {
  if (ops.empty()) return;
  std::size_t lineStart = out.size();
  out += lead;
  for (const OpId op : ops) {
    const std::size_t start = out.size();
    appendOpLabel(out += ' ', program[op]);
    if (op != ops.back()) out += separator;
    if (op == ops.front() || out.size() - lineStart <= kTerminalWidth) continue;
    out.insert(start, lead.size() + 1, ' ');
    out[start] = '\n';
    lineStart = start + 1;
  }
  out += '\n';
}

/// "9 sgd writes w v1"
void appendWriteHeading(std::string& out, const Program& program, const Edge& edge) {
  const std::size_t start = out.size();
  appendOpLabel(out += "  ", program[edge.to]);
  out += " writes";
  const std::string_view name = nameOnEdge(program, edge);
  const fmt::format_int version(edge.version);
  const bool fits = out.size() - start + name.size() + 3 + version.size() <= kTerminalWidth;
  appendPrintable(out += fits ? " " : "\n    ", name);
  out.append(" v").append(version.data(), version.size()) += '\n';
}

/// The edges of one write stand together, and the one from the write before comes first.
void appendEdges(std::string& out, Facts& facts, const Style& style) {
  const Program& program = facts.program;
  const auto edges = facts.get<DependencyGraph>().edges();
  BlockId block;
  std::vector<OpId> readers;
  for (auto edge = edges.begin(); edge != edges.end();) {
    const Edge& first = *edge++;
    if (first.kind == EdgeKind::Data) continue;
    if (block != program[first.to].block) {
      block = program[first.to].block;
      out +=
          fmt::format("\n{}dependencies in block {}{}\n", style.bold, block.index(), style.reset);
    }
    appendWriteHeading(out, program, first);
    readers.clear();
    if (first.kind == EdgeKind::WriteAfterRead) {
      readers.push_back(first.from);
    } else {
      appendOpRun(out, program, "      after the write by", {&first.from, 1}, "");
    }
    for (; edge != edges.end() && edge->to == first.to && edge->variable == first.variable;
         ++edge) {
      readers.push_back(edge->from);
    }
    appendOpRun(out, program, "      after the read by", readers, ",");
  }
}

}  // namespace

void appendGraphListing(std::string& out, Facts& facts, const Style& style) {
  appendEdges(out, facts, style);
  const auto& schedule = facts.get<EarliestSchedule>();
  if (schedule.opCount == 0) return;
  out += fmt::format("\n{}critical path{}\n", style.bold, style.reset);
  appendOpRun(out, facts.program, " ", schedule.criticalPath, " >");
  out += fmt::format("\n{}widest level{}\n", style.bold, style.reset);
  appendOpRun(out, facts.program, " ", schedule.widestOps, ",");
}

}  // namespace proglint::parallel
