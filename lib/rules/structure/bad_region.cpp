#include <algorithm>
#include <utility>

#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::rules::bad_region {
namespace {

Finding reportRegion(RuleContext& context, const Op& op, std::string message) {
  return context.report(std::move(message))
      .at(op)
      .detail("Paddle fails when it prepares the op to run.")
      .help("edit the op's operands, results, block arguments and yields together");
}

/// An absent value, or a list in place of a tensor, fails wherever the result is used.
void checkYieldedValues(RuleContext& context, const Op& op, const Op& yield) {
  const Program& program = context.program;
  const auto values = yieldedResults(program, yield);
  const auto isList = [&](VarId var) { return program[var].type.kind == VarKind::Vector; };
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] && (!isList(values[i]) || isList(op.writes[i]))) continue;
    if (!op.is(Trait::Loop) && context.facts.get<DefUse>().readers(op.writes[i]).empty()) continue;
    reportRegion(context, op,
                 fmt::format("block {} yields {} for the result `{}` of {}", yield.block.index(),
                             values[i] ? "a list" : "nothing", program[op.writes[i]].name, op.type))
        .related(yield, "the yield");
    return;
  }
}

/// `extra` is how many values it yields before those that match the results.
void checkYield(RuleContext& context, const Op& op, const Block& block, std::size_t extra) {
  const bool yields = !block.ops.empty() && block.ops.back().is(Trait::Yield);
  const std::size_t count = yields ? block.ops.back().reads.size() : 0;
  if (count == op.writes.size() + extra) {
    if (yields) checkYieldedValues(context, op, block.ops.back());
    return;
  }
  Finding finding = reportRegion(
      context, op,
      fmt::format("{} has {}, but block {} yields {}{}", op.type,
                  counted(op.writes.size(), "result"), block.id.index(), counted(count, "value"),
                  extra > 0 ? ", the condition included" : ""));
  if (yields) finding.related(block.ops.back(), "the yield");
}

void checkLoop(RuleContext& context, const Op& op, const Block& body) {
  const auto next = yielded(context.program, body.id);
  if (contains(op.reads, VarId()) || (!next.empty() && !next.front())) {
    reportRegion(context, op,
                 fmt::format("{} has %0 for a condition or an initial value", op.type));
    return;
  }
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
  if (pushes.size() > 1) {
    const Op& second = context.program[pushes[1].op];
    reportRegion(context, second, fmt::format("{} is the second op to fill one stack", second.type))
        .help("push all values with one op");
  }
  if (pushes.empty() && !pops.empty()) {
    const Op& pop = context.program[pops.front().op];
    reportRegion(context, pop, fmt::format("{} uses a stack that nothing fills", pop.type))
        .help("push every value that the gradient region pops");
  }
  if (pushes.size() != 1 || pops.size() != 1) return;
  const Op& push = context.program[pushes.front().op];
  const Op& pop = context.program[pops.front().op];
  if (!push.is(Trait::Pushes) || !pop.is(Trait::Pops)) return;
  const auto& order = context.facts.get<ExecutionOrder>();
  if (order.runs(push.block) && order.runs(pop.block) && order.step(pop.id) < order.step(push.id)) {
    reportRegion(context, pop, fmt::format("{} comes before its stack is filled", pop.type))
        .related(push, "pushed here")
        .help("move it into the gradient region");
    return;
  }
  const bool isEmpty = runOnOppositeSides(context.program, push, pop);
  if (!isEmpty && pop.writes.size() + 1 == push.reads.size()) return;
  context
      .report("{} takes {} from a stack that is given {}", pop.type,
              counted(pop.writes.size(), "value"),
              isEmpty ? "none on this side of the branch" : std::to_string(push.reads.size() - 1))
      .at(pop)
      .related(push, "pushed here")
      .detail("Paddle fails when it prepares the op to run.")
      .help("push every value that the gradient region pops");
}

/// A list is a value of a type that says how many members it has.
void checkList(RuleContext& context, const Op& op) {
  const auto lists = op.is(Trait::MakesList) ? op.writes : op.reads;
  const auto fail = [&](const std::string& what) {
    reportRegion(context, op, fmt::format("{} {}", op.type, what))
        .help("make the list's type agree with the values that go in and come out");
  };
  if (lists.size() != 1)
    return fail(fmt::format("has {} but needs one", counted(lists.size(), "list")));
  const Variable& list = context.program[lists.front()];
  if (!list.declared()) return;
  if (list.type.kind != VarKind::Vector)
    return fail(fmt::format("has `{}` where it needs a list", list.name));
  const std::size_t count = list.type.memberCount;
  const std::int64_t index = op.integer("index").value_or(0);
  if (op.is(Trait::SplitsList) && op.writes.size() > count) {
    fail(fmt::format("takes {} from a list of {}", counted(op.writes.size(), "result"), count));
  } else if (op.is(Trait::TakesMember) && (index < 0 || std::cmp_greater_equal(index, count))) {
    fail(fmt::format("takes member {} of a list of {}", index, count));
  }
}

void check(RuleContext& context) {
  const Program& program = context.program;
  if (!formatRules(program).nestsBlocks) return;
  for (const Op& op : program.ops) {
    if (op.is(Trait::Pops) && op.reads.size() != 1)
      reportRegion(context, op, fmt::format("{} needs one operand, its stack", op.type));
    if (op.is(Trait::MakesStack)) checkStack(context, op);
    if (op.is(Trait::MakesList, Trait::SplitsList, Trait::TakesMember)) checkList(context, op);
    if (op.is(Trait::Yield) && !op.writes.empty())
      reportRegion(context, op, "cf.yield has a result, but must have none");
    const bool isLoop = op.is(Trait::Loop);
    if (!op.is(Trait::TakesYields) || op.is(Trait::CallsBlock)) continue;
    const std::size_t wanted = isLoop ? 1 : 2;
    if (op.subBlocks.size() != wanted) {
      reportRegion(context, op,
                   fmt::format("{} has {} but needs {}", op.type,
                               counted(op.subBlocks.size(), "region"), wanted));
    } else if (isLoop) {
      checkLoop(context, op, program[op.subBlocks.front()]);
    } else if (op.reads.empty() || !op.reads.front() ||
               (op.reads.size() > 1 && context.facts.get<Roles>().isExport())) {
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
    .summary =
        "A PIR `if` or `while` does not match its regions, or an op does not match the list that "
        "it reads.",
    .why =
        "An `if` has two regions that each yield its results. A `while` has one, with an argument "
        "for each initial value, that yields the next condition and then a value for each result. "
        "`builtin.split` and `builtin.slice` can take only the members that their list has. "
        "Paddle's loader checks none of this, and the executor fails later. For `builtin.split`, "
        "Paddle's error is `The op result index [2] must less than results size`.",
    .example =
        "A pass removes an unused result of a loop and leaves its initial value and block "
        "argument.",
    .remedy =
        "Add or remove the operand, the block argument, the yielded value and the result together.",
    .check = check,
};

}  // namespace proglint::rules::bad_region
