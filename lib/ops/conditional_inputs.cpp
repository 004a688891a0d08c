#include "ops/conditional_inputs.h"

#include "ops/traits.h"
#include "support/contains.h"

namespace proglint {

bool takesOnlyShape(const Release& release, const Op& op, std::string_view slot) {
  // Paddle 3 generates its op definitions, and those have no conditions.
  if (release.majorVersion() > 2) return false;
  if (op.type == "affine_channel_grad" && slot == "X") {
    return !op.firstOutput("Scale@GRAD") && !op.firstOutput("Bias@GRAD");
  }
  return op.type == "sequence_conv_grad" && slot == "PaddingData" && !op.flag("paddingTrainable");
}

bool passesOver(const Op& op, std::string_view slot) {
  if (slot == "master_param") return op.integer("multi_precision") == 0;
  return op.is(Trait::Dropout) && isOneOf(slot, {"Seed", "seed_tensor"}) && op.flag("is_test");
}

bool usesBatchStatistics(const Op& op) {
  const bool testing = op.flag("is_test") && !op.flag("trainable_statistics");
  return !testing && !op.flag("use_global_stats");
}

}  // namespace proglint
