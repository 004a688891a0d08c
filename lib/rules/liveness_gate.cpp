#include "rules/liveness_gate.h"

namespace proglint {

const Liveness* livenessOrSkip(RuleContext& context) {
  if (context.skipIfStructureIsBroken()) return nullptr;
  if (context.hasErrorIn(Group::Flow) || context.hasErrorFrom("missing-slot")) {
    context.skip("the program's data flow has an error");
  } else if (const auto& liveness = context.facts.get<Liveness>(); liveness.known()) {
    return &liveness;
  } else {
    context.skip("the program is no export, so any variable may be fetched");
  }
  return nullptr;
}

}  // namespace proglint
