#include <unordered_set>

#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/gradient_pairs.h"
#include "semantics/halves.h"

namespace proglint::rules::unpaired_gradient_op {
namespace {

/// False if it gave an error.
bool checkGradientCount(RuleContext& context, const GradientPair& pair) {
  const Op& op = context.program[pair.gradient];
  const std::string_view slot = pair.family->sharedInput;
  const std::size_t inputs = op.input(slot).size();
  const std::size_t gradients = op.output(fmt::format("{}@GRAD", slot)).size();
  if (slot.empty() || inputs == gradients) return true;
  context.report("{} has {} in {}@GRAD for {} in {}", op.type, gradients, slot, inputs, slot)
      .at(op)
      .related(context.program[pair.forwards.front()], "its forward op")
      .detail("Paddle pairs them by position, and refuses lists of different lengths.")
      .help("write `@EMPTY@` for an input that has no gradient");
  return false;
}

void checkAttributes(RuleContext& context, const GradientPair& pair) {
  const Op& op = context.program[pair.gradient];
  const Op& forward = context.program[pair.forwards.front()];
  std::string fault;
  if (op.attribute(pair.family->blockAttribute) == nullptr && !op.is(Trait::CallsBlock)) {
    fault = fmt::format("has no attribute `{}`", pair.family->blockAttribute);
  } else if (op.is(Trait::Branch) && !op.firstInput("Cond")) {
    fault = "has no condition";
  } else if (op.is(Trait::Loop) && op.flag("is_test")) {
    fault = "has `is_test` set";
  } else if (op.is(Trait::Loop) && forward.flag("is_test")) {
    fault = "belongs to a loop that has `is_test` set, which keeps no values for the gradient";
  } else if (forward.flag("is_scalar_condition") && op.integer("is_scalar_condition") == 0) {
    fault = "has `is_scalar_condition` off, so it runs even where the branch was not taken";
  }
  if (fault.empty()) return;
  context.report("{} {}", op.type, fault)
      .at(op)
      .related(forward, "its forward op")
      .detail("Paddle fails when it reaches this op.")
      .help("build the backward pass again");
}

/// After each step, a loop's gradient op takes the gradient of each input out of that step's scope.
void checkStepGradients(RuleContext& context, const Op& op) {
  const Program& program = context.program;
  if (!op.is(Trait::Loop) || op.subBlocks.empty() || context.hasErrorAt(op)) return;
  const auto inputs = op.input("X");
  const auto gradients = op.output("X@GRAD");
  const auto incoming = op.texts("original_output_grad");
  const std::unordered_set<std::string_view> shared(incoming.begin(), incoming.end());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!gradients[i] || program[inputs[i]].type.kind != VarKind::DenseTensor) continue;
    const std::string name = fmt::format("{}@GRAD", program[inputs[i]].name);
    // A step's scope has the variables of the forward block too.
    const Block& block = program[op.subBlocks.front()];
    VarId inner = program.findOwn(block.id, name);
    if (!inner && block.forward) inner = program.findOwn(block.forward, name);
    if (shared.contains(name) || (inner && !program[inner].persistable)) continue;
    context
        .report("{} needs `{}` as a variable of its block that is not persistable", op.type, name)
        .at(op)
        .about(name)
        .detail("Paddle adds up the gradient of each step from there, and fails without it.")
        .help("declare it in the gradient block");
    return;
  }
}

void checkPair(RuleContext& context, const GradientPair& pair) {
  const Op& op = context.program[pair.gradient];
  checkAttributes(context, pair);
  if (checkGradientCount(context, pair)) checkStepGradients(context, op);
}

void reportUnpaired(RuleContext& context, const GradientPair& pair) {
  const Op& op = context.program[pair.gradient];
  const ControlFlowFamily& family = *pair.family;
  const std::string slots = family.sharedInput.empty()
                                ? std::string(family.sharedOutput)
                                : fmt::format("{} and {}", family.sharedInput, family.sharedOutput);
  Finding finding = context.report("{} matches {} {} op", op.type,
                                   pair.forwards.empty() ? "no" : "more than one", family.forward);
  finding.at(op)
      .detail(fmt::format("Paddle pairs the two by equal {}, to learn what the forward block must "
                          "keep, and refuses the program unless exactly one op matches.",
                          slots))
      .help(fmt::format(
          "edit {} in the same way in both ops; for half of a program, pass --partial", slots));
  if (family.sharedInput.empty()) finding.about(op.firstInput(family.sharedOutput));
  for (const OpId forward : pair.forwards)
    finding.related(context.program[forward], "this matches");
}

void check(RuleContext& context) {
  if (context.facts.get<Halves>().isOne) return context.skip("the program is partial");
  for (const GradientPair& pair : context.facts.get<GradientPairs>().all) {
    pair.forwards.size() == 1 ? checkPair(context, pair) : reportUnpaired(context, pair);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unpaired-gradient-op",
    .group = Group::Structure,
    .severity = Severity::Error,
    .summary = "A control-flow gradient op has no forward op, or several, or does not match it.",
    .why =
        "Before it runs a program, Paddle pairs each `while_grad`, `conditional_block_grad`, "
        "`pylayer_grad` and `recurrent_grad` with its forward op by comparing their slots, and "
        "stops if that fails. Paddle's errors are `Cannot find matched forward while op` and "
        "`Cannot find matched forward conditional_block op`.",
    .example = "A pass sorts the `Out` list of a `while` op and leaves that of `while_grad` alone.",
    .remedy =
        "Apply every renaming and reordering to both ops. If the file is only the backward "
        "half of a program, pass `--partial`.",
    .check = check,
};

}  // namespace proglint::rules::unpaired_gradient_op
