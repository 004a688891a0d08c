#include <algorithm>
#include <cmath>
#include <string>

#include "edit/adapters/rewrite.h"
#include "ops/traits.h"
#include "semantics/parameters.h"
#include "semantics/roles.h"

namespace proglint::rewrites {

/// Paddle writes a NaN in a spelling that it does not read, and the editor in one that it does.
void readableNan(const RewriteRound& round) {
  const Program& program = round.facts.program;
  const auto isNan = [](double value) { return std::isnan(value); };
  for (const Defect& defect : program.defects) {
    if (!defect.op || !round.target.isPaddle() || round.editor.edits(defect.op) != nullptr ||
        defect.message.find("is NaN") == std::string::npos) {
      continue;
    }
    const Op& op = program[defect.op];
    for (const Attribute& attribute : op.attributes) {
      if (std::ranges::any_of(attribute.reals(), isNan))
        round.editor.setAttribute(op.id, attribute);
    }
    if (round.editor.edits(op.id) != nullptr)
      round.record(op, "now stores its NaN in the form that Paddle can read");
  }
}

/// A persistable `data` op has a record in the weights, which only a parameter is loaded from.
void storedInputs(const RewriteRound& round) {
  if (!round.facts.get<Roles>().isExport()) return;
  for (const Parameter& stored : round.facts.get<Parameters>().all) {
    const Op& op = round.facts.program[stored.op];
    if (!op.is(Trait::Feed)) continue;
    const OpId id = round.editor.replace(op.id, {"builtin.parameter", {}, {{"out", {stored.var}}}});
    round.editor.setAttribute(id, {"parameter_name", AttributeType::String, stored.name});
    round.record(op, "becomes a parameter, since it is stored with the weights");
  }
}

}  // namespace proglint::rewrites
