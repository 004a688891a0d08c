#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/control_flow.h"
#include "semantics/format_rules.h"
#include "semantics/forward_schemas.h"
#include "semantics/tried_kernels.h"
#include "support/contains.h"
#include "support/suggest.h"
#include "support/text.h"

namespace proglint::rules::missing_slot {
namespace {

struct Side {
  std::string_view noun;
  std::span<const Slot> slots;
  std::span<const SlotSchema> declared;
};

/// The tables mark every list of a control-flow op optional. Paddle wants each to be there, but
/// only the condition to hold something.
bool mayLack(const Op& op, const SlotSchema& wanted, const Slot* slot) {
  if (op.subBlocks.empty() || !onlyRunsItsBlocks(op) || op.is(Trait::CallsBlock))
    return wanted.optional;
  return slot != nullptr && wanted.optional && !wanted.name.starts_with("Cond");
}

std::string adviceFor(const Side& side, const SlotSchema& wanted) {
  std::vector<std::string_view> others;
  for (const Slot& slot : side.slots) {
    if (slot.name != wanted.name) others.push_back(slot.name);
  }
  const auto similar = closestName(wanted.name, others);
  return similar && similar->size() > 2
             ? fmt::format("give it a variable; is the slot `{}` a misspelling of it?", *similar)
             : "give it a variable";
}

bool checkSide(RuleContext& context, const Op& op, const Side& side) {
  for (const SlotSchema& wanted : side.declared) {
    if (wanted.optional && op.subBlocks.empty()) continue;
    const Slot* slot = findSlot(side.slots, wanted.name);
    if ((slot != nullptr && slot->filled()) || mayLack(op, wanted, slot)) continue;
    // A ProgramDesc says with `@EMPTY@` that it does not want an output.
    if (slot != nullptr && !slot->vars.empty() && side.noun == "output") continue;
    const bool spare = contains(context.facts.get<TriedKernels>().of(op).spareSlots, wanted.name);
    context
        .report("{} has {} {} {}", op.type, slot == nullptr ? "no" : "nothing in its", side.noun,
                wanted.name)
        .at(op)
        .severity(spare ? Severity::Warning : Severity::Error)
        .detail(spare ? "The executor runs without it, but passes and converters may look for it."
                      : "The op needs it, so Paddle fails or crashes here.")
        .help(adviceFor(side, wanted))
        .data("slot", wanted.name);
    if (!spare) return false;
  }
  return true;
}

/// PIR writes `%0` or a null result for what is optional, and never leaves a position out.
bool checkPirCount(RuleContext& context, const Op& op, const Side& side) {
  if (side.slots.size() >= side.declared.size()) return true;
  const std::string_view noun = side.noun == "input" ? "operand" : "result";
  const std::string_view missing = side.declared[side.slots.size()].name;
  context
      .report("{} has {} but needs {}", op.type, counted(side.slots.size(), noun),
              side.declared.size())
      .at(op)
      .detail(fmt::format("They are matched by position, so `{}` is missing and Paddle fails here.",
                          missing))
      .help(fmt::format("give the op every {}, absent ones as {}", noun,
                        noun == "operand" ? "%0" : "NULL"))
      .data("slot", missing);
  return false;
}

/// The tables mark all of a gradient op's slots optional. Its kernel does need what the forward op
/// cannot do without, and the gradient of that op's only result.
bool gradientNeeds(const OpSchema& forward, const SlotSchema& slot) {
  constexpr std::string_view kGradient = "@GRAD";
  const auto isRequired = [](const SlotSchema* declared) {
    return declared != nullptr && !declared->optional && !declared->list;
  };
  if (!slot.received || slot.noNeedBuffer) return false;
  if (!slot.name.ends_with(kGradient))
    return isRequired(forward.input(slot.name)) || isRequired(forward.output(slot.name));
  return forward.outputs.size() == 1 &&
         isRequired(forward.output(slot.name.substr(0, slot.name.size() - kGradient.size())));
}

/// For the gradient ops that were not tried in Paddle. The slots of the larger ones vary with their
/// attributes, so only small ones are checked.
void checkGradientOps(RuleContext& context) {
  constexpr std::size_t kMostSlots = 3;
  if (!isOfChosenRelease(context.facts)) return;
  const auto& forward = context.facts.get<ForwardSchemas>();
  for (const Op& op : context.program.ops) {
    const OpSchema* schema = context.facts.schema(op);
    if (forward.of(op) == nullptr || schema == nullptr ||
        schema->kernelInputs != KernelInputs::Signature || schema->inputs.size() > kMostSlots ||
        !context.facts.get<TriedKernels>().of(op).inputs.empty())
      continue;
    for (SlotSchema slot : schema->inputs) {
      slot.optional = !gradientNeeds(*forward.of(op), slot);
      if (!checkSide(context, op, {"input", op.inputs, {&slot, 1}})) break;
    }
  }
}

/// What the kernel was seen to need, although nothing declares it.
void checkTriedNeeds(RuleContext& context, const Op& op, const KernelNeeds& needs) {
  const auto isThere = [&](std::string_view noun, std::span<const Slot> slots, SlotSchema wanted) {
    return checkSide(context, op, {noun, slots, {&wanted, 1}});
  };
  for (const std::string_view name : needs.inputs) {
    if (!isThere("input", op.inputs, {name})) return;
  }
  for (const std::string_view name : needs.outputs) {
    if (!isThere("output", op.outputs, {name})) return;
  }
  for (const std::string_view name : needs.listsWithNoHole) {
    if (!contains(op.input(name), VarId())) continue;
    context.report("{} has {} among its inputs {}", op.type, kEmptyVarName, name)
        .at(op)
        .detail("The op reads each of them, so Paddle fails or crashes here.")
        .help("name a variable there, or take the entry out of the list")
        .data("slot", name);
    return;
  }
}

void check(RuleContext& context) {
  checkGradientOps(context);
  const bool isCurrent = isOfChosenRelease(context.facts);
  const auto& tried = context.facts.get<TriedKernels>();
  const bool positional = formatRules(context.program).positionalOperands;
  for (const Op& op : context.program.ops) {
    const OpSchema* schema = context.facts.schema(op);
    if (schema == nullptr || !schema->described) continue;
    const auto isWhole = [&](const Side& side) {
      return (!positional || checkPirCount(context, op, side)) && checkSide(context, op, side);
    };
    // Which slots a gradient op gets changes from release to release.
    if (isWhole({"input", op.inputs, schema->inputs}) &&
        isWhole({"output", op.outputs, schema->outputs}) &&
        (isCurrent || !op.is(Trait::Gradient))) {
      checkTriedNeeds(context, op, tried.of(op));
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "missing-slot",
    .group = Group::Schema,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "An op lacks an input or output that it needs.",
    .why =
        "Paddle refuses an op without a required slot (a named input or output), and often crashes "
        "if the slot is there but empty. For common ops the rule follows what Paddle really does: "
        "a missing optional slot is an error if the kernel needs it anyway, and a missing required "
        "slot is a warning if the op runs without it. Paddle's errors include `Operator "
        "batch_norm's input (Mean) is not set` and `The op operand index [1] must less than "
        "operands size`.",
    .example = "A pass builds an `sgd` op and leaves `LearningRate` with no variable.",
    .remedy =
        "Fill the slot. In PIR, write every operand and result, with `%0` for an absent optional "
        "operand.",
    .check = check,
};

}  // namespace proglint::rules::missing_slot
