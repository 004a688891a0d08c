#include "analysis/parallel/dependency_graph.h"

#include <algorithm>
#include <utility>

#include "ops/traits.h"
#include "semantics/effects.h"

namespace proglint::parallel {
namespace {

/// Takes the ops in file order and keeps the newest version of each variable.
class GraphBuilder {
 public:
  explicit GraphBuilder(const Program& program)
      : program_(program), newest_(program.variables.size()), feeds_(program.ops.size()) {}

  void read(const Op& op, VarId var) {
    Version& version = newestIn(op.block, var);
    if (readers_[version.lastReader].op == op.id) return;
    if (var && !version.writer && version.lastReader == 0) ++initialVersions;
    readers_.push_back({op.id, version.lastReader});
    version.lastReader = static_cast<std::uint32_t>(readers_.size() - 1);
    if (!version.writer) return;
    edges.push_back({version.writer, op.id, var, version.number, EdgeKind::Data});
    feeds_[version.writer] = op.id;
  }

  /// After all reads of the op.
  void write(const Op& op, VarId var) {
    Version& version = newestIn(op.block, var);
    if (version.writer == op.id) return;
    // PIR's parameters and inputs have an op, which gives a name and stores nothing.
    if (op.is(Trait::NoInstruction)) {
      version.writer = op.id;
      ++initialVersions;
      return;
    }
    const std::uint32_t next = version.number + 1;
    if (version.number > 0) {
      edges.push_back({version.writer, op.id, var, next, EdgeKind::WriteAfterWrite});
    }
    const std::size_t first = edges.size();
    for (std::uint32_t at = version.lastReader; at != 0; at = readers_[at].previous) {
      const OpId reader = readers_[at].op;
      if (reader == op.id || feeds_[reader] == op.id || program_[reader].is(Trait::NoInstruction)) {
        continue;
      }
      edges.push_back({reader, op.id, var, next, EdgeKind::WriteAfterRead});
    }
    std::reverse(edges.begin() + static_cast<std::ptrdiff_t>(first), edges.end());
    version = {op.block, op.id, next};
    if (var) writes.emplace_back(var, op.id);
  }

  std::vector<Edge> edges;
  std::vector<std::pair<VarId, OpId>> writes;
  std::size_t initialVersions = 0;

 private:
  struct Version {
    BlockId block;
    OpId writer;
    std::uint32_t number = 0;
    /// A position in readers_, whose first entry ends every chain.
    std::uint32_t lastReader = 0;
  };
  struct Reader {
    OpId op;
    std::uint32_t previous = 0;
  };

  Version& newestIn(BlockId block, VarId var) {
    Version& version = newest_[var];
    if (version.block != block) version = {block};
    return version;
  }

  const Program& program_;
  IdMap<VarId, Version> newest_;
  std::vector<Reader> readers_{Reader()};
  /// The latest op that has read a result of each op.
  IdMap<OpId, OpId> feeds_;
};

}  // namespace

std::string_view edgeKindName(EdgeKind kind) {
  if (kind == EdgeKind::Data) return "data";
  return kind == EdgeKind::WriteAfterRead ? "write-after-read" : "write-after-write";
}

std::string_view nameOnEdge(const Program& program, const Edge& edge) {
  return edge.variable ? program[edge.variable].displayName() : kEmptyVarName;
}

DependencyGraph::DependencyGraph(Facts& facts) {
  const auto& accesses = facts.get<Effects>();
  GraphBuilder builder(facts.program);
  for (const Block& block : facts.program.blocks) {
    for (const Op& op : block.ops) {
      for (const VarId var : accesses.reads(op)) builder.read(op, var);
      for (const VarId var : accesses.writes(op)) builder.write(op, var);
    }
  }
  edges_ = std::move(builder.edges);
  writers_ = {facts.program.variables.size(), builder.writes};
  versionCount_ = builder.initialVersions + builder.writes.size();
}

std::size_t DependencyGraph::count(EdgeKind kind) const {
  return static_cast<std::size_t>(std::ranges::count(edges_, kind, &Edge::kind));
}

}  // namespace proglint::parallel
