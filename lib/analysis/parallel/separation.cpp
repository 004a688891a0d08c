#include "analysis/parallel/separation.h"

#include <algorithm>

#include "analysis/parallel/gradients.h"
#include "ops/traits.h"

namespace proglint::parallel {
namespace {

bool talksToOtherDevices(const Op& op) {
  return op.is(Trait::Communicates, Trait::TiesDevices) && !op.is(Trait::WaitsForNobody);
}

}  // namespace

Separation::Separation(Facts& facts) {
  const Program& program = facts.program;
  ties.resize(program.opTypes.size());
  for (const Op& op : program.ops) {
    Tie& ofType = ties[op.typeIndex];
    if (ofType.count++ == 0) ofType.op = op.id;
  }
  std::erase_if(ties,
                [&](const Tie& tie) { return !tie.op || !talksToOtherDevices(program[tie.op]); });

  // Paddle adds all-reduces of its own only where the program has none.
  const auto& gradients = facts.get<Gradients>();
  const auto sums = [&](const Tie& tie) { return program[tie.op].is(Trait::Reduces); };
  if (gradients.empty() || std::ranges::any_of(ties, sums)) return;
  const OpId first = (gradients.dense.empty() ? gradients.sparse : gradients.dense).front().op;
  ties.push_back({Tie::Kind::Gradients, first, gradients.dense.size() + gradients.sparse.size()});
}

ReadOps::ReadOps(Facts& facts) {
  const Program& program = facts.program;
  if (!program.has(Trait::Reader)) return;
  for (const Op& op : program.ops) {
    if (op.is(Trait::Reader)) (op.flag("drop_last", true) ? dropping : keeping).push_back(op.id);
  }
}

std::string_view ReadOps::lastBatch() const {
  if (!dropping.empty()) return "drop";
  return keeping.empty() ? "" : "keep";
}

}  // namespace proglint::parallel
