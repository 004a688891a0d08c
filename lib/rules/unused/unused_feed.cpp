#include "rules/gates.h"

namespace proglint::rules::unused_feed {
namespace {

void check(RuleContext& context) {
  const Program& program = context.program;
  const Liveness* liveness = livenessOrSkip(context);
  if (liveness == nullptr) return;
  for (const OpId id : liveness->unusedFeeds()) {
    const Op& op = program[id];
    if (op.writes.empty() || context.hasErrorAt(op)) continue;
    context
        .report("input `{}` does not affect any output", program[op.writes.front()].displayName())
        .at(op)
        .about(op.writes.front())
        .detail("Callers must supply it, and it has no effect on the results.")
        .help("use it, or drop it with `proglint fix --remove-unused-feeds`");
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unused-feed",
    .group = Group::Unused,
    .severity = Severity::Warning,
    .summary = "An input of the model does not affect any output.",
    .why =
        "Callers prepare and send a tensor that changes nothing. Often the model was meant to use "
        "it, as with a mask that a Python `if` skipped while the model was traced.",
    .example = "`input_spec` lists an attention mask that `forward` never passes on.",
    .remedy =
        "Use the input, or remove it. `proglint fix --remove-unused-feeds` does so only on "
        "request, since callers must change too.",
    .check = check,
};

}  // namespace proglint::rules::unused_feed
