#include "ops/conditional_buffers.h"

namespace proglint {

bool hasConditionalNoNeedBuffer(std::string_view type) {
  return type == "affine_channel_grad" || type == "sequence_conv_grad";
}

bool isConditionalNoNeedBuffer(OpSet set, std::string_view type, std::string_view slot,
                               const OpFacts& facts) {
  // Paddle 3 generates its op definitions, and those have no conditions.
  if (set.release().majorVersion() > 2) {
    return false;
  }
  if (type == "affine_channel_grad" && slot == "X") {
    return !facts.hasOutput("Scale@GRAD") && !facts.hasOutput("Bias@GRAD");
  }
  if (type == "sequence_conv_grad" && slot == "PaddingData") {
    return facts.integer("paddingTrainable").value_or(0) == 0;
  }
  return false;
}

}  // namespace proglint
