#include "analysis/flow/train_mode.h"

#include "semantics/def_use.h"
#include "semantics/op_classes.h"

namespace proglint {
namespace {

bool dropsNothing(Facts& facts, const Op& op) {
  if (op.real("dropout_prob") == 0.0 || op.real("p") == 0.0) return true;
  // Since PIR version 2 the probability is an operand.
  const OpId source = facts.get<DefUse>().soleWriter(op.firstInput("p"));
  return source && facts.program[source].real("value") == 0.0;
}

}  // namespace

TrainModeOps::TrainModeOps(Facts& facts) {
  for (const Op& op : facts.program.ops) {
    const std::string_view name = plainName(op);
    if (name == "dropout" || name == "dropout_nd") {
      if (!op.flag("is_test") && !dropsNothing(facts, op)) dropouts.push_back(op.id);
    } else if (name == "batch_norm" || name == "sync_batch_norm") {
      const bool testing = op.flag("is_test") && !op.flag("trainable_statistics");
      if (!testing && !op.flag("use_global_stats")) batchNorms.push_back(op.id);
    }
  }
}

}  // namespace proglint
