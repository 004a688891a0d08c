#include <algorithm>

#include "rules/context.h"
#include "semantics/execution_order.h"
#include "semantics/op_classes.h"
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
  /// What the condition is computed from, as the body finds it.
  std::vector<VarId> sources;
};

Slice sliceBackward(const Block& body, VarId condition) {
  constexpr std::size_t kWidestSlice = 64;
  Slice slice{.sources = {condition}};
  for (std::size_t i = body.ops.size(); i-- > 0;) {
    const Op& op = body.ops[i];
    const auto isWritten = [&](VarId var) { return contains(op.writes, var); };
    if (std::erase_if(slice.sources, isWritten) == 0) continue;
    if (!isPure(op) || slice.sources.size() + op.reads.size() > kWidestSlice)
      return {.varies = true};
    slice.written = true;
    slice.compares = slice.compares || isComparison(op);
    slice.sources.insert(slice.sources.end(), op.reads.begin(), op.reads.end());
  }
  return slice;
}

/// Whether the body writes a source, changes it in place or, in PIR, yields something else for it.
/// A branch inside the body may also write the condition itself without listing it.
bool changesSources(RuleContext& context, const Op& loop, const Slice& slice, VarId condition) {
  const Program& program = context.program;
  const Block& body = program[loop.subBlocks.front()];
  const auto isSource = [&](VarId var) { return contains(slice.sources, var); };
  for (std::size_t i = 0; i < body.arguments.size(); ++i) {
    if (isSource(body.arguments[i]) && body.ops.back().reads[i + 1] != body.arguments[i])
      return true;
  }
  const auto& order = context.facts.get<ExecutionOrder>();
  for (std::uint32_t step = order.step(loop.id) + 1; step <= order.lastStep(loop.id); ++step) {
    const Op& op = program[order.ops()[step]];
    const bool inPlace = op.name.ends_with('_') && !op.reads.empty() && isSource(op.reads.front());
    if (inPlace || std::ranges::any_of(op.writes, isSource) ||
        (op.block != body.id && contains(op.writes, condition))) {
      return true;
    }
  }
  return std::ranges::any_of(slice.sources, [&](VarId var) { return program[var].persistable; });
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
  const Slice slice = sliceBackward(body, condition);
  if (slice.varies || changesSources(context, loop, slice, condition)) return;
  // A body that ends by setting the condition to a constant is a block that runs once.
  if (slice.written && !slice.compares) return;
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
  if (context.skipIfStructureIsBroken()) return;
  for (const OpId id : context.facts.get<ExecutionOrder>().ops()) {
    const Op& op = context.program[id];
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
