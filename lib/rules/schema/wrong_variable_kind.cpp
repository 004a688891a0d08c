#include <algorithm>
#include <array>

#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/effects.h"
#include "semantics/format_rules.h"
#include "semantics/tried_kernels.h"
#include "support/contains.h"

namespace proglint::rules::wrong_variable_kind {
namespace {

void report(RuleContext& context, const Op& op, const Slot& slot, const Variable& var,
            std::string_view wanted) {
  context
      .report("{} needs {} in {}, and `{}` is {}", op.type, wanted, slot.name, var.displayName(),
              var.type.kind == VarKind::Null
                  ? "a result that its op does not produce"
                  : fmt::format("declared as {}", varKindName(var.type.kind)))
      .at(op)
      .about(var.id)
      .detail("Paddle creates each variable as it is declared, and fails at this op.")
      .help("correct the declaration, or give the op another variable")
      .data("slot", slot.name);
}

/// Feed and fetch ops take from and add to a list that the executor keeps.
void checkHolder(RuleContext& context, const Op& op) {
  const bool feeds = op.is(Trait::Feed);
  const Slot* slot = feeds ? findSlot(op.inputs, "X") : findSlot(op.outputs, "Out");
  if (slot == nullptr || slot->vars.empty()) return;
  const Variable& holder = context.program[slot->vars.front()];
  if (holder.type.kind == VarKind::DenseTensor && !isOneOf(holder.name, {"feed", "fetch"})) {
    report(context, op, *slot, holder, feeds ? "the feed list" : "the fetch list");
  }
}

bool holdsNoData(VarKind kind) {
  using enum VarKind;
  return contains(std::array{FeedList, FetchList, StepScopes, Reader, Stack, Null}, kind);
}

void checkKernelInputs(RuleContext& context, const Op& op, const OpSchema& schema) {
  for (const Slot& slot : op.inputs) {
    for (const VarId var : slot.vars) {
      if (!holdsNoData(context.program[var].type.kind)) continue;
      const SlotSchema* declared = schema.input(slot.name);
      if (declared == nullptr) continue;
      // PIR prepares each operand of an optimizer, even one that its kernel does not read.
      if ((op.is(Trait::InPlace) && op.is(Trait::Optimizer)) ||
          (!declared->optional && !whyIgnored(context.facts, op, slot))) {
        return report(context, op, slot, context.program[var], "a tensor");
      }
    }
  }
}

void checkKernelOutputs(RuleContext& context, const Op& op, const KernelNeeds& needs) {
  const auto isArray = [&](VarId var) {
    return context.program[var].type.kind == VarKind::TensorArray;
  };
  if (std::ranges::none_of(op.writes, isArray) || std::ranges::any_of(op.reads, isArray)) return;
  for (const Slot& slot : op.outputs) {
    const auto array = std::ranges::find_if(slot.vars, isArray);
    if (array != slot.vars.end() && contains(needs.tensorOutputs, slot.name)) {
      return report(context, op, slot, context.program[*array], "a tensor");
    }
  }
}

void check(RuleContext& context) {
  const auto& tried = context.facts.get<TriedKernels>();
  const bool hasHolders = formatRules(context.program).declaresVariables;
  for (const Op& op : context.program.ops) {
    const OpSchema* schema = context.facts.schema(op);
    if (schema == nullptr || context.hasErrorAt(op)) continue;
    if (op.is(Trait::Feed, Trait::Fetch)) {
      if (hasHolders) checkHolder(context, op);
    } else if (schema->kernelInputs == KernelInputs::Signature && !op.is(Trait::AnyDataType)) {
      checkKernelInputs(context, op, *schema);
      checkKernelOutputs(context, op, tried.of(op));
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "wrong-variable-kind",
    .group = Group::Schema,
    .severity = Severity::Error,
    .summary = "An op is given a kind of variable that it cannot use.",
    .why =
        "A kernel fails on a tensor array where it writes a tensor, and on a feed list, a scope or "
        "an absent PIR result where it reads one. A feed or fetch op fails on a tensor in place of "
        "its list. One of Paddle's errors is `LoDTensorArray can only have one dimension`.",
    .example = "A pass renames the output of a `fetch` op along with the tensor that it fetches.",
    .remedy = "Correct the declaration, or give the op the variable that was meant.",
    .check = check,
};

}  // namespace proglint::rules::wrong_variable_kind
