// The ops that the Engine runs itself: branches, and whatever else owns a block.

#include <algorithm>

#include "analysis/shapes/engine.h"
#include "analysis/shapes/functions/operands.h"
#include "analysis/shapes/stale_declarations.h"
#include "ir/limits.h"
#include "ops/traits.h"
#include "semantics/control_flow.h"

namespace proglint::shapes {
namespace {

/// Paddle chooses kernels by the types that the branch declares, whatever a side yields.
void checkYieldedType(Engine& engine, const Op& op, VarId result, const Tensor& given) {
  const Program& program = engine.program;
  const DataType declared = program[result].type.dataType;
  if (!given.trusted || given.kind != VarKind::DenseTensor || given.dataType == declared ||
      given.dataType == DataType::Unknown || declared == DataType::Unknown)
    return;
  // A reader in another branch may never meet that side.
  const OpId reader = findMisledReader(engine.facts, result, given.dataType);
  if (!reader || program[reader].block != op.block) return;
  engine.record({.kind = ShapeProblem::Kind::DataType,
                 .op = op.id,
                 .var = result,
                 .message = fmt::format(
                     "{} declares `{}` as {}, and {} reads it as that, but a branch yields {}",
                     op.type, program[result].displayName(), dataTypeName(declared),
                     program[reader].type, formatTensor(given))});
}

}  // namespace

Engine::Control Engine::findControl(const Op& op) {
  if (op.is(Trait::Feed, Trait::Reader, Trait::Parameter)) return &Engine::runInput;
  if (op.is(Trait::MakesStack)) return &Engine::runStackCreate;
  if (op.is(Trait::Pushes)) return &Engine::runPush;
  if (op.is(Trait::Pops)) return &Engine::runPop;
  if (op.is(Trait::Selects)) return &Engine::runSelectInput;
  if (op.is(Trait::Gradient) &&
      op.is(Trait::Loop, Trait::Branch, Trait::Recurrent, Trait::CallsBlock)) {
    return &Engine::runGradientBlock;
  }
  if (op.is(Trait::Loop))
    return op.is(Trait::TakesYields) ? &Engine::runWhile : &Engine::runLoopBlock;
  if (op.is(Trait::TakesYields)) return op.is(Trait::Branch) ? &Engine::runIf : &Engine::runRegion;
  return op.is(Trait::Branch, Trait::CallsBlock) ? &Engine::runConditionalBlock : nullptr;
}

/// A block is entered only from its one owner, so no walk comes back to it.
bool Engine::mayEnter(const Op& op, std::size_t position) const {
  if (position >= op.subBlocks.size() || depth_ > kMaxNesting) return false;
  const BlockId block = op.subBlocks[position];
  return block != program.topBlock().id && program[block].owner == op.id;
}

std::optional<bool> Engine::truthOf(VarId condition) {
  const Tensor& tensor = valueOf(condition);
  if (!tensor.trusted || tensor.values.size() != 1 || !tensor.values[0].known()) return {};
  return tensor.values[0].value() != 0;
}

void Engine::checkCondition(const Op& op, VarId condition) {
  Call call(*this, op);
  const Tensor tensor = call.read(condition);
  try {
    if (tensor.kind == VarKind::Stack ||
        (tensor.dataType != DataType::Bool && tensor.dataType != DataType::Unknown)) {
      call.typeConflict(tensor, "needs a bool condition, but is given {}", call.show(tensor));
    }
    if (!op.is(Trait::TakesYields) && tensor.ranked && differ(product(tensor.dims), 1)) {
      call.conflict(tensor, "needs a condition of one element, but is given {}", call.show(tensor));
    }
  } catch (const Abandoned&) {
    chargeForException();  // Its blocks can still be checked.
  }
}

void Engine::checkScopes(const Op& op, std::string_view slot) {
  const Variable& scopes =
      program[op.is(Trait::Gradient) ? op.firstInput(slot) : op.firstOutput(slot)];
  if (scopes.type.kind != VarKind::DenseTensor) return;
  record({ShapeProblem::Kind::DataType,
          op.id,
          scopes.id,
          {},
          fmt::format("{} keeps its scopes in `{}`, which is declared as a tensor", op.type,
                      scopes.name)});
}

/// Leaves each variable on the trail once, with what it held at `mark`.
std::span<const Engine::Overwritten> Engine::firstWritesSince(std::size_t mark) {
  const auto writes = std::span(trail_).subspan(mark);
  std::ranges::stable_sort(writes, {}, &Overwritten::first);
  const auto repeated = std::ranges::unique(writes, {}, &Overwritten::first);
  trail_.resize(trail_.size() - repeated.size());
  return std::span(trail_).subspan(mark);
}

/// Lets each variable that was written since `mark` hold either value. Tells whether that is more
/// than it could hold before.
bool Engine::joinWritesSince(const Op& op, std::size_t mark) {
  bool widened = false;
  for (const auto& [var, before] : firstWritesSince(mark)) {
    // What the blocks themselves declare starts afresh in each run.
    const bool local = program[var].block && program[program[var].block].owner == op.id;
    if (before == nullptr || local) continue;
    const Tensor both = join(op, *before, valueOf(var), var.index());
    const bool same = sameFacts(both, *before);
    shapes_.values_[var] = same ? before : keep(both);
    widened = widened || !same;
  }
  return widened;
}

/// The outputs of a ProgramDesc's control-flow op are whatever its block left in them.
void Engine::passThrough(const Op& op) {
  for (std::size_t i = 0; i < op.writes.size(); ++i) {
    // A branch that is not taken leaves its outputs unwritten.
    const Tensor* value = followsPath() ? &valueOf(op.writes[i]) : shapes_.values_[op.writes[i]];
    shapes_.results_[shapes_.firstResult_[op.id] + i] = value;
  }
  if (depth_ == 1) trail_.clear();
}

// NOLINTBEGIN(misc-no-recursion): mayEnter checks the depth.
/// Gives what the block yields.
std::vector<Tensor> Engine::runBranch(BlockId block, VarId condition, bool holds) {
  const DimSpan truth = valueOf(condition).values;
  const bool guards =
      !truth.empty() && !truth[0].known() && truth[0].origin().cause() == Cause::Input;
  const std::size_t doubt = doubtUnless(truthOf(condition).has_value());
  sizeGuards_ += guards ? 1 : 0;
  const std::size_t outerLimits = limits_.size();
  if (seeksLargest) {
    for (const Dim limit : impliedLimits(*this, condition, holds)) limits_.push_back(limit);
  }
  doubt_ += doubt;
  runBlock(block);
  doubt_ -= doubt;
  std::vector<Tensor> results;
  for (const VarId var : yielded(program, block)) results.push_back(valueOf(var));
  limits_.resize(outerLimits);
  sizeGuards_ -= guards ? 1 : 0;
  return results;
}

void Engine::runConditionalBlock(const Op& op) {
  checkScopes(op, "Scope");
  std::optional<bool> taken = op.is(Trait::CallsBlock) ? std::optional(true) : std::nullopt;
  if (op.flag("is_scalar_condition") && op.input("Cond").size() > 1) {
    record(
        {ShapeProblem::Kind::Shape,
         op.id,
         {},
         {},
         fmt::format("{} takes one condition, but is given {}", op.type, op.input("Cond").size())});
  } else if (op.flag("is_scalar_condition") && op.firstInput("Cond")) {
    checkCondition(op, op.firstInput("Cond"));
    taken = truthOf(op.firstInput("Cond"));
  }
  if (!mayEnter(op, 0)) return;
  const std::size_t mark = trail_.size();
  if (taken != false) runBranch(op.subBlocks.front(), op.firstInput("Cond"));
  if (!taken) joinWritesSince(op, mark);
  passThrough(op);
}

void Engine::runGradientBlock(const Op& op) {
  checkScopes(op, "StepScopes");
  const std::size_t mark = trail_.size();
  if (op.is(Trait::Branch, Trait::Loop) && mayEnter(op, 0)) {
    const BlockId forward = program[op.subBlocks.front()].forward;
    ++uncounted_;
    // Paddle 2 gives no gradients for a loop that made no pass.
    if (followsPath() && op.is(Trait::Loop) && forward && !shapes_.reached_[forward] &&
        facts.opSet.release().majorVersion() == 2)
      return passThrough(op);
    if (!forward || shapes_.reached_[forward])
      runBranch(op.subBlocks.front(), op.firstInput("Cond"));
    --uncounted_;
    joinWritesSince(op, mark);
  } else {
    runOtherBlocks(op);
  }
  Call call(*this, op);
  handlers_[op.typeIndex].family.infer(call);
}

void Engine::runOtherBlocks(const Op& op) {
  if (op.subBlocks.empty()) return;
  const std::size_t mark = trail_.size();
  ++doubt_;
  ++uncounted_;
  for (std::size_t i = 0; i < op.subBlocks.size(); ++i) {
    // An op that names one block many times runs it once.
    const bool repeats = i > 0 && shapes_.reached_[op.subBlocks[i]];
    if (mayEnter(op, i) && !repeats) runBlock(op.subBlocks[i]);
  }
  --uncounted_;
  --doubt_;
  joinWritesSince(op, mark);
}

void Engine::runRegion(const Op& op) {
  if (!mayEnter(op, 0)) return;
  runBlock(op.subBlocks.front());
  const auto values = yielded(program, op.subBlocks.front());
  if (values.size() != op.writes.size()) return;
  for (std::size_t i = 0; i < values.size(); ++i) setResult(op, i, valueOf(values[i]));
}

void Engine::runIf(const Op& op) {
  if (op.reads.empty() || !mayEnter(op, 0)) return;
  checkCondition(op, op.reads.front());
  const std::optional<bool> truth = truthOf(op.reads.front());
  std::vector<std::vector<Tensor>> outcomes;
  for (const std::size_t branch : {0, 1}) {
    if (truth == (branch == 1) || !mayEnter(op, branch)) continue;
    const std::size_t mark = trail_.size();
    outcomes.push_back(runBranch(op.subBlocks[branch], op.reads.front(), branch == 0));
    if (!truth) joinWritesSince(op, mark);
  }
  const auto fits = [&](const auto& values) { return values.size() == op.writes.size(); };
  if (outcomes.empty() || !std::ranges::all_of(outcomes, fits)) return;
  for (std::size_t i = 0; i < op.writes.size(); ++i) {
    const Tensor& first = outcomes.front()[i];
    const Tensor& second = outcomes.back()[i];
    // Where both sides agree, the result is compared with its declaration like any other.
    if (first.dataType != second.dataType) {
      checkYieldedType(*this, op, op.writes[i], first);
      checkYieldedType(*this, op, op.writes[i], second);
    }
    setResult(op, i, join(op, first, second, i));
  }
}
// NOLINTEND(misc-no-recursion)

void Engine::runSelectInput(const Op& op) {
  const auto choices = op.input("X");
  if (op.writes.empty()) return;
  Call call(*this, op);
  if (choices.empty()) call.conflict({}, "has no variable in its input X to select from");
  const Tensor mask = call.in("Mask");
  if (mask.dataType != DataType::Int32 && mask.dataType != DataType::Unknown) {
    call.typeConflict(mask, "needs an int32 mask, but is given {}", call.show(mask));
  }
  if (differ(product(mask.dims), 1)) {
    call.conflict(mask, "needs a mask of one element, but is given {}", call.show(mask));
  }
  const std::int64_t index = mask.trusted && mask.values.size() == 1 ? mask.values[0].value() : -1;
  if (index >= 0 && index < std::ssize(choices)) return setResult(op, 0, valueOf(choices[index]));
  Tensor any = valueOf(choices.front());
  for (const VarId choice : choices) any = join(op, any, valueOf(choice), 0);
  setResult(op, 0, any);
}

}  // namespace proglint::shapes
