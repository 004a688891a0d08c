#include "analysis/deletion/eager_deletion.h"
#include "analysis/flow/unused_inputs.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "support/checked.h"
#include "support/text.h"

namespace proglint::rules::unused_input {
namespace {

constexpr std::size_t kMostTypesNamed = 20;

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
    if (var) names.push_back(context.program[var].displayName());
    prolongs = prolongs || context.facts.get<EagerDeletion>().freedBy(var) == unused.op;
  }
  const bool one = names.size() == 1;
  const std::string what = fmt::format("{} ({}{})", quotedList(names),
                                       size.exact ? "" : "at least ", formatBytes(size.bytes));
  return prolongs ? fmt::format("{} {} in memory until this op, for no purpose.", what,
                                one ? "stays" : "stay")
                  : fmt::format("{} {} no effect on the result.", what, one ? "has" : "have");
}

std::string_view adviceFor(const Program& program, const UnusedInput& unused) {
  if (unused.required) return "Paddle's definition of the op requires it, so it cannot be removed";
  if (unused.removable) return "remove the input from the op; `proglint fix` does it";
  if (formatRules(program).positionalOperands) return "pass None for it, and export again";
  return "other runtimes may read it, so their results can differ; if it should have an effect, "
         "apply it with a separate op";
}

void check(RuleContext& context) {
  const auto& inputs = context.facts.get<UnusedInputs>();
  if (!inputs.unknownTypes.empty()) {
    context.skip(fmt::format("it is not known which inputs are read by {}; other ops were checked",
                             quotedList(inputs.unknownTypes, kMostTypesNamed)));
  }
  for (const UnusedInput& unused : inputs.all) {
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
        .severity(unused.required ? Severity::Note : Severity::Warning)
        .help(std::string(adviceFor(context.program, unused)))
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
    .milder = Severity::Note,
    .summary = "An op has an input that its kernel never reads.",
    .why =
        "The tensor is computed and kept in memory until that op, for no purpose, and whoever "
        "filled the slot probably expected an effect. Slots that give only a shape, ops that use "
        "oneDNN and the ops on Paddle's own allow list are not reported. It is a note for a PIR "
        "operand that the op must have. Custom ops, and a few that Paddle does not describe, are "
        "listed as skipped.",
    .example = "`reshape2` has both `ShapeTensor` and `Shape`, and reads only the first.",
    .remedy = "Remove the input; `proglint fix` does so wherever no runtime reads it.",
    .check = check,
};

}  // namespace proglint::rules::unused_input
