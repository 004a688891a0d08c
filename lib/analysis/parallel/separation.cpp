#include "analysis/parallel/separation.h"

#include <algorithm>

#include "analysis/parallel/gradients.h"
#include "analysis/parallel/op_effects.h"
#include "semantics/op_classes.h"
#include "support/contains.h"

namespace proglint::parallel {
namespace {

bool talksToOtherDevices(const Op& op) {
  const std::string_view name = plainName(op);
  if (isOneOf(name, {"c_identity", "c_split", "c_sync_calc_stream", "c_wait_compute"}))
    return false;
  return isDistributedOp(op) || name.starts_with("sync_batch_norm") ||
         isOneOf(name, {"sync_comm_stream", "distributed_fused_lamb"}) ||
         effectOf(op) == Effect::Reduce;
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
  const auto sums = [&](const Tie& tie) { return effectOf(program[tie.op]) == Effect::Reduce; };
  if (gradients.empty() || std::ranges::any_of(ties, sums)) return;
  const OpId first = (gradients.dense.empty() ? gradients.sparse : gradients.dense).front().op;
  ties.push_back({Tie::Kind::Gradients, first, gradients.dense.size() + gradients.sparse.size()});
}

ReadOps::ReadOps(Facts& facts) {
  const Program& program = facts.program;
  const auto read = std::ranges::find_if(program.opTypes, [](std::string_view type) {
    return isOneOf(type, {"read", "pd_op.read"});
  });
  if (read == program.opTypes.end()) return;
  for (const Op& op : program.ops) {
    if (op.type == *read) (op.flag("drop_last", true) ? dropping : keeping).push_back(op.id);
  }
}

std::string_view ReadOps::lastBatch() const {
  if (!dropping.empty()) return "drop";
  return keeping.empty() ? "" : "keep";
}

}  // namespace proglint::parallel
