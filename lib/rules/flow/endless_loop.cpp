#include <algorithm>

#include "analysis/def_use.h"
#include "analysis/op_classes.h"
#include "rules/context.h"
#include "support/contains.h"

namespace proglint::rules::endless_loop {
namespace {

/// Ops whose result depends on their inputs alone, and that loop conditions are made of. Any other
/// op may give something new on each pass.
bool isPure(const Op& op) {
  return isOneOf(
      op.name,
      {"assign",         "cast",         "scale",         "increment",       "less_than",
       "less_equal",     "greater_than", "greater_equal", "equal",           "not_equal",
       "logical_and",    "logical_or",   "logical_not",   "fill_constant",   "full",
       "full_int_array", "add",          "subtract",      "elementwise_add", "elementwise_sub"});
}

bool isComparison(const Op& op) {
  return hasSubstring(op.name, "equal") || op.name.ends_with("_than");
}

/// What a loop's body does to its condition, pass after pass.
struct Slice {
  bool varies = false;
  bool compares = false;
  bool written = false;
};

/// Walks the body backward from `condition`. What it still needs at the top of the body is the same
/// on every pass unless the body writes it, or, in PIR, yields something else in its place.
Slice sliceCondition(RuleContext& context, const Op& loop, const Block& body, VarId condition) {
  constexpr std::size_t kWidestSlice = 64;
  Slice slice;
  std::vector<VarId> needed{condition};
  for (std::size_t i = body.ops.size(); i-- > 0;) {
    const Op& op = body.ops[i];
    if (std::erase_if(needed, [&](VarId var) { return contains(op.writes, var); }) == 0) continue;
    if (!isPure(op) || needed.size() + op.reads.size() > kWidestSlice) return {.varies = true};
    slice.written = true;
    slice.compares = slice.compares || isComparison(op);
    needed.insert(needed.end(), op.reads.begin(), op.reads.end());
  }
  const Program& program = context.program;
  const auto& uses = context.facts.get<DefUse>();
  const auto isInside = [&](const Use& use) {
    return use.op != loop.id && program.enclosingOp(use.op, loop.block) == loop.id;
  };
  const auto changesInPlace = [&](const Use& use) {
    return use.slot == 0 && isInside(use) && program[use.op].name.ends_with('_');
  };
  slice.varies = std::ranges::any_of(needed, [&](VarId var) {
    const auto position = std::ranges::find(body.arguments, var);
    if (position != body.arguments.end() &&
        body.ops.back().reads[1 + (position - body.arguments.begin())] != var)
      return true;
    return program[var].persistable || std::ranges::any_of(uses.writers(var), isInside) ||
           std::ranges::any_of(uses.readers(var), changesInPlace);
  });
  return slice;
}

void checkLoop(RuleContext& context, const Op& loop) {
  const Program& program = context.program;
  const Block& body = program[loop.subBlocks.front()];
  if (program.isPir() &&
      (body.ops.empty() || body.ops.back().reads.size() != body.arguments.size() + 1))
    return;
  const VarId condition =
      program.isPir() ? body.ops.back().reads.front() : loop.firstInput("Condition");
  if (!condition) return;
  // A branch inside the body may write the condition without listing it.
  for (const Use& writer : context.facts.get<DefUse>().writers(condition)) {
    const BlockId home = program[writer.op].block;
    if (home != body.id && program.enclosingOp(writer.op, body.id)) return;
  }
  const Slice slice = sliceCondition(context, loop, body, condition);
  // A body that ends by setting the condition to a constant is a block that runs once.
  if (slice.varies || (slice.written && !slice.compares)) return;
  context.report("the condition of this {} loop is the same on every pass", plainName(loop))
      .at(loop)
      .about(condition)
      .detail(
          "Nothing that it depends on changes in the body, so a loop that goes round twice never "
          "ends.")
      .help("update the counter and compute the condition again in the body");
}

void check(RuleContext& context) {
  if (context.program.blocks.size() == 1) return;
  if (context.hasErrorIn(Group::Structure))
    return context.skip("the program's structure has an error");
  for (const Op& op : context.program.ops) {
    if (op.subBlocks.size() == 1 && op.name == "while") checkLoop(context, op);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "endless-loop",
    .group = Group::Flow,
    .severity = Severity::Error,
    .summary = "A loop's condition cannot change from one pass to the next.",
    .why =
        "Paddle hangs as soon as an input enters the loop. Only conditions made of comparisons, "
        "logic and simple arithmetic are followed; any other op is taken to change its result.",
    .example =
        "A pruning pass removes the `increment` of a loop's counter, since no output depends on "
        "it.",
    .remedy = "Restore the ops that advance the counter and write the condition.",
    .check = check,
};

}  // namespace proglint::rules::endless_loop
