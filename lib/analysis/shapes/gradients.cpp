// A gradient has the type and shape of what it is the gradient of.

#include "analysis/shapes/families.h"

namespace proglint::shapes {

void inferGradient(Call& call) {
  const std::string_view suffix = call.pir() ? "_grad" : "@GRAD";
  for (const Slot& slot : call.op.outputs) {
    if (!slot.name.ends_with(suffix)) continue;
    const auto sources = call.op.input(slot.name.substr(0, slot.name.size() - suffix.size()));
    if (sources.size() != slot.vars.size()) continue;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      call.write(slot.vars[i], Call::like(call.read(sources[i])));
    }
  }
}

std::span<const OpFamily> gradientOps() {
  static constexpr OpFamily kOps[] = {{"cross_entropy_grad2", inferGradient}};
  return kOps;
}

}  // namespace proglint::shapes
