#include <algorithm>

#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "support/text.h"

namespace proglint::rules::bad_region {
namespace {

Finding reportRegion(RuleContext& context, const Op& op, std::string message) {
  return context.report(std::move(message))
      .at(op)
      .detail("Paddle fails when it prepares the op to run.")
      .help("edit the op's operands, results, block arguments and yields together");
}

/// `extra` is how many values it yields before those that match the results.
void checkYield(RuleContext& context, const Op& op, const Block& block, std::size_t extra) {
  const bool yields = !block.ops.empty() && block.ops.back().is(Trait::Yield);
  const std::size_t count = yields ? block.ops.back().reads.size() : 0;
  if (count == op.writes.size() + extra) return;
  Finding finding = reportRegion(
      context, op,
      fmt::format("{} has {}, but block {} yields {}{}", op.type,
                  counted(op.writes.size(), "result"), block.id.index(), counted(count, "value"),
                  extra > 0 ? ", the condition included" : ""));
  if (yields) finding.related(block.ops.back(), "the yield");
}

void checkLoop(RuleContext& context, const Op& op, const Block& body) {
  if (op.reads.size() == op.writes.size() + 1 && body.arguments.size() == op.writes.size()) {
    return checkYield(context, op, body, 1);
  }
  reportRegion(context, op,
               fmt::format("{} has {} with the condition, {} and {}", op.type,
                           counted(op.reads.size(), "operand"),
                           counted(body.arguments.size(), "block argument"),
                           counted(op.writes.size(), "result")));
}

/// Whether the two ops are on different sides of branches that have one condition.
bool runOnOppositeSides(const Program& program, const Op& first, const Op& second) {
  const OpId firstOwner = program[first.block].owner;
  const OpId secondOwner = program[second.block].owner;
  if (!firstOwner || !secondOwner) return false;
  const Op& one = program[firstOwner];
  const Op& other = program[secondOwner];
  return one.is(Trait::Branch) && other.type == one.type &&
         std::ranges::equal(one.reads, other.reads) &&
         (one.subBlocks.front() == first.block) != (other.subBlocks.front() == second.block);
}

/// A forward region hands values to its gradient region through the two ends of a stack.
void checkStack(RuleContext& context, const Op& create) {
  const auto& uses = context.facts.get<DefUse>();
  if (create.writes.size() != 3) return;
  const auto pushes = uses.readers(create.writes[1]);
  const auto pops = uses.readers(create.writes[2]);
  if (pushes.size() != 1 || pops.size() != 1) return;
  const Op& push = context.program[pushes.front().op];
  const Op& pop = context.program[pops.front().op];
  if (!push.is(Trait::Pushes) || !pop.is(Trait::Pops)) return;
  const bool isEmpty = runOnOppositeSides(context.program, push, pop);
  if (!isEmpty && pop.writes.size() < push.reads.size()) return;
  context
      .report("{} takes {} from a stack that is given {}", pop.type,
              counted(pop.writes.size(), "value"),
              isEmpty ? "none on this side of the branch" : std::to_string(push.reads.size() - 1))
      .at(pop)
      .related(push, "pushed here")
      .detail("Paddle fails when it prepares the op to run.")
      .help("push every value that the gradient region pops");
}

void check(RuleContext& context) {
  const Program& program = context.program;
  if (!formatRules(program).nestsBlocks) return;
  for (const Op& op : program.ops) {
    if (op.is(Trait::MakesStack)) checkStack(context, op);
    if (op.is(Trait::Yield) && !op.writes.empty())
      reportRegion(context, op, "cf.yield has a result, which it cannot give");
    const bool isLoop = op.is(Trait::Loop);
    if (!op.is(Trait::TakesYields) || op.is(Trait::CallsBlock)) continue;
    const std::size_t wanted = isLoop ? 1 : 2;
    if (op.subBlocks.size() != wanted) {
      reportRegion(context, op,
                   fmt::format("{} has {} and needs {}", op.type,
                               counted(op.subBlocks.size(), "region"), wanted));
    } else if (isLoop) {
      checkLoop(context, op, program[op.subBlocks.front()]);
    } else if (op.reads.size() != 1 || !op.reads.front()) {
      reportRegion(context, op, fmt::format("{} needs one operand, its condition", op.type));
    } else {
      for (const BlockId branch : op.subBlocks) checkYield(context, op, program[branch], 0);
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "bad-region",
    .group = Group::Structure,
    .severity = Severity::Error,
    .summary = "A PIR `if` or `while` does not fit its regions.",
    .why =
        "An `if` has two regions that each yield its results. A `while` has one, with an argument "
        "for each initial value, that yields the next condition and then a value for each result. "
        "Paddle's loader checks none of this, and the executor fails later.",
    .example =
        "A pass removes an unused result of a loop and leaves its initial value and block "
        "argument.",
    .remedy =
        "Add or remove the operand, the block argument, the yielded value and the result together.",
    .check = check,
};

}  // namespace proglint::rules::bad_region
