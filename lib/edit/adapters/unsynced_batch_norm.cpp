#include "edit/adapters/rewrite.h"
#include "ops/traits.h"
#include "targets/op_support.h"

namespace proglint::rewrites {

/// With stored statistics it exchanges nothing, yet Paddle has only a GPU kernel for it.
void unsyncedBatchNorm(const RewriteRound& round) {
  for (const Op& op : round.facts.program.ops) {
    if (plainName(op) != "sync_batch_norm") continue;
    const bool isStored = op.flag("is_test") && !op.flag("trainable_statistics");
    const bool runs =
        hasOp(round.target, op) && (!round.target.isPaddle() || round.target.device == "gpu");
    if (!isStored || runs) continue;
    round.editor.setType(op.id, op.name == op.type ? "batch_norm" : "pd_op.batch_norm_");
    round.record(op, "is replaced by `batch_norm`");
  }
}

}  // namespace proglint::rewrites
