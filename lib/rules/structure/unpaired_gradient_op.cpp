#include "rules/context.h"
#include "semantics/gradient_pairs.h"
#include "semantics/halves.h"

namespace proglint::rules::unpaired_gradient_op {
namespace {

void checkGradientCount(RuleContext& context, const GradientPair& pair) {
  const Op& op = context.program[pair.gradient];
  const std::string_view slot = pair.family->sharedInput;
  const std::size_t inputs = op.input(slot).size();
  const std::size_t gradients = op.output(fmt::format("{}@GRAD", slot)).size();
  if (slot.empty() || inputs == gradients) return;
  context.report("{} has {} in {}@GRAD for {} in {}", op.type, gradients, slot, inputs, slot)
      .at(op)
      .related(context.program[pair.forwards.front()], "its forward op")
      .detail("Paddle pairs them by position, and refuses lists of different lengths.")
      .help("write `@EMPTY@` for an input that has no gradient");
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
      .help(fmt::format("edit {} in both ops alike; for half of a program, pass --partial", slots));
  if (family.sharedInput.empty()) finding.about(op.firstInput(family.sharedOutput));
  for (const OpId forward : pair.forwards)
    finding.related(context.program[forward], "this matches");
}

void check(RuleContext& context) {
  if (context.facts.get<Halves>().isOne) return context.skip("the program is partial");
  for (const GradientPair& pair : context.facts.get<GradientPairs>().all) {
    pair.forwards.size() == 1 ? checkGradientCount(context, pair) : reportUnpaired(context, pair);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unpaired-gradient-op",
    .group = Group::Structure,
    .severity = Severity::Error,
    .summary = "A control-flow gradient op has no forward op, or several.",
    .why =
        "Before it runs a program, Paddle pairs each `while_grad`, `conditional_block_grad`, "
        "`pylayer_grad` and `recurrent_grad` with its forward op by comparing their slots, and "
        "stops if that fails.",
    .example = "A pass sorts the `Out` list of a `while` op and leaves that of `while_grad` alone.",
    .remedy =
        "Apply every renaming and reordering to both ops. If the file is only the backward "
        "half of a program, pass `--partial`.",
    .check = check,
};

}  // namespace proglint::rules::unpaired_gradient_op
