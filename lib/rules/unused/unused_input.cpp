#include "analysis/deletion/eager_deletion.h"
#include "analysis/flow/unused_inputs.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "support/checked.h"
#include "support/text.h"

namespace proglint::rules::unused_input {
namespace {

struct SlotSize {
  /// With every dynamic dimension at 1.
  std::int64_t bytes = 0;
  bool exact = true;
};

SlotSize sizeOf(const Program& program, const Slot& slot) {
  SlotSize size;
  for (const VarId var : slot.vars) {
    if (!var) continue;
    Type type = program[var].type;
    size.exact = size.exact && byteSize(type).has_value();
    std::vector<std::int64_t> smallest;
    for (const std::int64_t dim : type.dims) smallest.push_back(dim < 0 ? 1 : dim);
    type.dims = smallest;
    size.bytes = saturatingAdd(size.bytes, byteSize(type).value_or(0));
  }
  return size;
}

std::string describeCost(RuleContext& context, const UnusedInput& unused, SlotSize size) {
  std::vector<std::string_view> names;
  bool prolongs = false;
  for (const VarId var : unused.slot->vars) {
    if (var) names.push_back(context.program[var].name);
    prolongs = prolongs || context.facts.get<EagerDeletion>().freedBy(var) == unused.op;
  }
  const bool one = names.size() == 1;
  const std::string what = fmt::format("{} ({}{})", quotedList(names),
                                       size.exact ? "" : "at least ", formatBytes(size.bytes));
  return prolongs
             ? fmt::format("{} {} alive until this op for nothing.", what, one ? "stays" : "stay")
             : fmt::format("{} {} no effect on the result.", what, one ? "has" : "have");
}

void check(RuleContext& context) {
  if (formatRules(context.program).positionalOperands) {
    return context.skip("PIR operands are positional, and every one reaches the kernel");
  }
  for (const UnusedInput& unused : context.facts.get<UnusedInputs>().all) {
    const Op& op = context.program[unused.op];
    if (context.hasErrorAt(op)) continue;
    const SlotSize size = sizeOf(context.program, *unused.slot);
    Finding finding =
        unused.rival.empty()
            ? context.report("{} never reads its input {}", op.type, unused.slot->name)
            : context.report("{} ignores its input {} because {} is set", op.type,
                             unused.slot->name, unused.rival);
    finding.at(op)
        .about(unused.slot->vars.front())
        .detail(describeCost(context, unused, size))
        .help(unused.removable
                  ? "remove the input from the op; `proglint fix` does it"
                  : "other runtimes may read it, so their results can differ; if it is meant, "
                    "apply it with an op of its own")
        .data("slot", unused.slot->name)
        .data("bytes", size.exact ? std::optional(size.bytes) : std::nullopt)
        .data("min_bytes", size.bytes);
    if (!unused.rival.empty()) finding.data("rival", unused.rival);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unused-input",
    .group = Group::Unused,
    .severity = Severity::Warning,
    .summary = "An op has an input that its kernel never reads.",
    .why =
        "The tensor is computed and kept alive until that op for nothing, and whoever filled the "
        "slot probably expected an effect. Slots that give only a shape, ops that use oneDNN and "
        "the ops on Paddle's own allow list are not reported.",
    .example = "`reshape2` has both `ShapeTensor` and `Shape`, and reads only the first.",
    .remedy = "Remove the input; `proglint fix` does so wherever no runtime reads it.",
    .check = check,
};

}  // namespace proglint::rules::unused_input
