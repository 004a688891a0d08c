#include <algorithm>

#include "rules/context.h"
#include "support/wildcards.h"

namespace proglint::rules::denied_op {
namespace {

void check(RuleContext& context) {
  const auto& denied = context.settings.deniedOps;
  if (denied.empty()) return context.idle("the config has no `denied-ops`");
  std::vector<bool> isDenied;
  isDenied.reserve(context.program.opTypes.size());
  for (const std::string_view type : context.program.opTypes) {
    isDenied.push_back(matchesAnyOpType(denied, type));
  }
  if (std::ranges::count(isDenied, true) == 0) return;
  for (const Op& op : context.program.ops) {
    if (!isDenied[op.typeIndex]) continue;
    context.report("{} is on the config's list of denied ops", op.type)
        .at(op)
        .help("build the model without it, or suppress this use in the config with a reason");
  }
}

}  // namespace

extern const Rule kRule{
    .name = "denied-op",
    .group = Group::Policy,
    .severity = Severity::Error,
    .summary = "An op is on the config's `denied-ops` list.",
    .why =
        "A team may rule out ops that Paddle runs: those that print, write files or draw random "
        "numbers, or that its own runtime lacks. A name may hold `*`, and matches a PIR op with or "
        "without its dialect.",
    .example = R"(With `denied-ops = ["print", "c_*"]`, a forgotten `paddle.static.Print` fails.)",
    .remedy = "Build the model without the op, or suppress that use with a reason.",
    .check = check,
};

}  // namespace proglint::rules::denied_op
