#include "analysis/parallel/schedule.h"

#include <algorithm>

#include "analysis/parallel/dependency_graph.h"
#include "ops/traits.h"

namespace proglint::parallel {

EarliestSchedule::EarliestSchedule(Facts& facts) {
  const Program& program = facts.program;
  IdMap<OpId, std::uint32_t> levels(program.ops.size());
  IdMap<OpId, OpId> waitsFor(program.ops.size());
  for (const Edge& edge : facts.get<DependencyGraph>().edges()) {
    if (levels[edge.from] < levels[edge.to] || program[edge.from].is(Trait::NoInstruction))
      continue;
    levels[edge.to] = levels[edge.from] + 1;
    waitsFor[edge.to] = edge.from;
  }

  std::vector<OpId> running;
  std::vector<std::size_t> widths;
  OpId last;
  for (const Op& op : program.topBlock().ops) {
    if (op.is(Trait::NoInstruction)) continue;
    running.push_back(op.id);
    if (levels[op.id] >= widths.size()) {
      widths.resize(levels[op.id] + 1);
      last = op.id;
    }
    ++widths[levels[op.id]];
  }

  opCount = running.size();
  for (OpId op = last; op; op = waitsFor[op]) criticalPath.push_back(op);
  std::ranges::reverse(criticalPath);
  widestLevel = static_cast<std::uint32_t>(std::ranges::max_element(widths) - widths.begin());
  std::erase_if(running, [&](OpId op) { return levels[op] != widestLevel; });
  widestOps = std::move(running);
}

}  // namespace proglint::parallel
