#include <algorithm>
#include <array>

#include "ops/traits.h"
#include "rules/gates.h"
#include "rules/shape_findings.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/execution_order.h"
#include "semantics/storage.h"
#include "support/contains.h"

namespace proglint::rules::endless_loop {
namespace {

/// What a loop's body does to its condition, pass after pass.
struct Slice {
  bool varies = false;
  bool compares = false;
  /// What the condition is computed from, as the body finds it.
  std::vector<VarId> sources;
  /// What is computed on the way.
  std::vector<VarId> between;
};

Slice sliceBackward(const Block& body, VarId condition) {
  constexpr std::size_t kWidestSlice = 64;
  Slice slice{.sources = {condition}};
  for (std::size_t i = body.ops.size(); i-- > 0;) {
    const Op& op = body.ops[i];
    const auto isWritten = [&](VarId var) { return var && contains(op.writes, var); };
    if (std::erase_if(slice.sources, isWritten) == 0) continue;
    if (!isPure(op) || !op.subBlocks.empty() ||
        slice.sources.size() + slice.between.size() + op.reads.size() > kWidestSlice) {
      return {.varies = true};
    }
    slice.compares = slice.compares || op.is(Trait::Compares);
    slice.sources.insert(slice.sources.end(), op.reads.begin(), op.reads.end());
    slice.between.insert(slice.between.end(), op.writes.begin(), op.writes.end());
  }
  std::erase(slice.sources, VarId());
  return slice;
}

/// Whether the variable may share memory with another in a way that Storage does not follow.
bool mayBeAnotherName(Facts& facts, VarId var) {
  const auto hidesSharing = [&](const Use& use) {
    return facts.program[use.op].is(Trait::SharesMemory, Trait::TakesYields);
  };
  const auto& uses = facts.get<DefUse>();
  return std::ranges::any_of(uses.writers(var), hidesSharing) ||
         std::ranges::any_of(uses.readers(var), [&](const Use& use) {
           return facts.program[use.op].is(Trait::SharesMemory);
         });
}

/// The tensors that hold a source. A loop's argument starts as its initial value.
std::vector<VarId> tensorsOfSources(Facts& facts, const Loop& loop, const Slice& slice) {
  const auto& storage = facts.get<Storage>();
  std::vector<VarId> tensors;
  tensors.reserve(slice.sources.size());
  for (const VarId source : slice.sources) tensors.push_back(storage.tensor(source));
  for (std::size_t i = 0; i < loop.initial.size(); ++i) {
    const std::array names{storage.tensor(loop.initial[i]), loop.body->arguments[i]};
    if (contains(slice.sources, loop.initial[i]) || contains(slice.sources, names[1])) {
      tensors.insert(tensors.end(), names.begin(), names.end());
    }
  }
  std::ranges::sort(tensors);
  return tensors;
}

/// Whether the body yields something else for a source, or writes one, by whatever name. An op in
/// place, or one in a branch, may also write over what the slice has computed.
bool changesSources(Facts& facts, const Op& owner, const Loop& loop, const Slice& slice) {
  const Program& program = facts.program;
  for (std::size_t i = 0; i < loop.next.size(); ++i) {
    const VarId argument = loop.body->arguments[i];
    if (contains(slice.sources, argument) && loop.next[i] != argument) return true;
  }
  const std::vector<VarId> sources = tensorsOfSources(facts, loop, slice);
  const auto& order = facts.get<ExecutionOrder>();
  for (std::uint32_t step = order.step(owner.id) + 1; step <= order.lastStep(owner.id); ++step) {
    const Op& op = program[order.ops()[step]];
    // An op that nothing is known of may change any of its inputs.
    if (facts.schema(op) == nullptr && !op.reads.empty()) return true;
    const bool writesOver = op.is(Trait::InPlace) || op.block != loop.body->id;
    for (const VarId written : facts.get<Effects>().writes(op)) {
      if (std::ranges::binary_search(sources, written) ||
          (writesOver && contains(slice.between, written)) ||
          ((op.is(Trait::InPlace) || program.has(Trait::SharesMemory)) &&
           mayBeAnotherName(facts, written))) {
        return true;
      }
    }
  }
  return std::ranges::any_of(slice.sources, [&](VarId var) { return program[var].persistable; });
}

/// False if it gave an error.
bool checkLoop(RuleContext& context, const Op& op, const Loop& loop) {
  const Slice slice = sliceBackward(*loop.body, loop.nextCondition);
  if (slice.varies || changesSources(context.facts, op, loop, slice)) return true;
  // A body that ends by setting the condition to a constant is a block that runs once.
  if (!slice.between.empty() && !slice.compares) return true;
  context.report("the condition of this {} loop is the same in every iteration", plainName(op))
      .at(op)
      .about(loop.nextCondition)
      .detail(
          "Nothing that it depends on changes in the body, so once the loop starts a second "
          "iteration, it never ends.")
      .help("update the counter and compute the condition again in the body");
  return false;
}

void check(RuleContext& context) {
  if (context.program.blocks.size() == 1) return;
  if (skipIfFlowIsUnknown(context)) return;
  bool sound = true;
  for (const OpId id : context.facts.get<ExecutionOrder>().ops()) {
    const Op& op = context.program[id];
    const auto loop = loopOf(context.program, op);
    if (loop && loop->nextCondition) sound = checkLoop(context, op, *loop) && sound;
  }
  if (!sound) return;
  for (const ShapeProblem* problem : problemsToReport(context, ShapeProblem::Kind::Endless)) {
    context.report(problem->message)
        .at(context.program[problem->op])
        .about(problem->var)
        .detail("The condition is computed from constants, and no counter moves towards its limit.")
        .help("correct the counter's step or the comparison");
  }
}

}  // namespace

extern const Rule kRule{
    .name = "endless-loop",
    .group = Group::Flow,
    .severity = Severity::Error,
    .summary = "A loop's condition cannot change from one iteration to the next.",
    .why =
        "Paddle hangs as soon as an input enters the loop. The rule follows only ops whose results "
        "depend on nothing but their inputs. It assumes that any other op can give a new result "
        "each time.",
    .example =
        "A pruning pass removes the `increment` of a loop's counter, since no output depends on "
        "it.",
    .remedy = "Restore the ops that advance the counter and write the condition.",
    .check = check,
};

}  // namespace proglint::rules::endless_loop
