// Loops, which the Engine runs until what it knows of them stops changing.

#include <algorithm>

#include "analysis/shapes/engine.h"
#include "analysis/shapes/functions/operands.h"
#include "analysis/shapes/stale_declarations.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/operands.h"

namespace proglint::shapes {
namespace {

/// The product in `sum = product + bias`, if nothing else reads it.
const Op* productBehind(Facts& facts, VarId sum) {
  const auto& uses = facts.get<DefUse>();
  const OpId adder = uses.soleWriter(sum);
  if (!adder || !facts.program[adder].is(Trait::Addition)) return nullptr;
  const VarId term = operand(facts.program[adder], "X");
  const OpId maker = term ? uses.soleWriter(term) : OpId();
  const bool alone = maker && uses.readers(term).size() == 1;
  return alone && facts.program[maker].is(Trait::MatrixProduct) ? &facts.program[maker] : nullptr;
}

/// The predictor makes one op of a linear layer, and declares its result from the declared types of
/// its operands. A loop must then agree with that.
void checkFusedOperand(Call& call, Facts& facts, VarId initial) {
  const Op* product = productBehind(facts, initial);
  if (product == nullptr || product->block.index() != 0 || product->integer("transpose_y") != 0)
    return;
  const Variable& weight = call.program[operand(*product, "Y")];
  const auto x = call.program[operand(*product, "X")].type.dims;
  const auto w = weight.type.dims;
  const auto declared = call.program[initial].type.dims;
  if (!weight.persistable || x.empty() || w.size() < 2 || declared.empty()) return;
  const std::size_t rank = x.size() == 1 ? w.size() - 1 : std::max(x.size(), w.size());
  const bool otherWidth = w.back() > 1 && declared.back() >= 0 && w.back() != declared.back();
  const VarId bias = operand(call.program[facts.get<DefUse>().soleWriter(initial)], "Y");
  if (call.program[bias].type.dims.size() != 1 || (rank == declared.size() && !otherWidth)) return;
  call.conflict({.var = initial},
                "starts from `{}`, which is declared as {}, but the predictor computes its shape "
                "again as the product of {} and {}",
                call.program[initial].displayName(), formatDims(declared), formatDims(x),
                formatDims(w));
}

}  // namespace

void Engine::checkCarriedTypes(const Op& op) {
  std::vector<Type> types;
  for (const VarId result : op.writes) types.push_back(program[result].type);
  try {
    Call call(*this, op);
    requireDeclaredAs(call, op.reads.subspan(1), types);
    if (!call.isExport()) return;
    for (const VarId initial : op.reads.subspan(1)) checkFusedOperand(call, facts, initial);
  } catch (const Abandoned&) {
    chargeForException();  // Its block can still be checked.
  }
}

/// Paddle chooses kernels by the types that the loop declares, whatever the body yields.
void Engine::checkYieldedTypes(const Op& op, const Loop& loop) {
  for (std::size_t i = 0; i < loop.next.size(); ++i) {
    const Tensor& next = valueOf(loop.next[i]);
    const VarId argument = loop.body->arguments[i];
    const DataType declaredType = program[argument].type.dataType;
    if (!next.trusted || next.kind != VarKind::DenseTensor || next.dataType == declaredType ||
        next.dataType == DataType::Unknown || declaredType == DataType::Unknown)
      continue;
    OpId reader = findMisledReader(facts, op.writes[i], next.dataType);
    if (!reader && truthOf(loop.nextCondition) != false)
      reader = findMisledReader(facts, argument, next.dataType);
    if (!reader) continue;
    record({.kind = ShapeProblem::Kind::DataType,
            .op = op.id,
            .var = loop.next[i],
            .message = fmt::format(
                "{} declares `{}` as {}, and {} reads it as that, but the body yields `{}` ({})",
                op.type, program[op.writes[i]].displayName(), dataTypeName(declaredType),
                program[reader].type, program[loop.next[i]].displayName(), formatTensor(next))});
  }
}

/// Gives the next iteration the shapes that this one left, but not the contents: a counter's value
/// may be one that the loop never gets to. Tells whether any shape changed.
bool Engine::carryChangedShapes(const Loop& loop, std::size_t mark) {
  std::vector<std::pair<VarId, Tensor>> carried;
  carried.reserve(loop.next.size());
  for (std::size_t i = 0; i < loop.next.size(); ++i)
    carried.emplace_back(loop.body->arguments[i], valueOf(loop.next[i]));
  bool changed = false;
  const auto compare = [&](const Tensor& before, const Tensor& after) {
    changed = changed || !std::ranges::equal(before.dims, after.dims);
  };
  for (const auto& [var, next] : carried) compare(valueOf(var), next);
  for (const auto& [var, before] : std::span(trail_).subspan(mark)) {
    if (before == nullptr || program[var].block == loop.body->id) continue;
    compare(*before, valueOf(var));
    carried.emplace_back(var, valueOf(var));
  }
  for (const auto& [var, next] : carried) shapes_.values_[var] = keep(Call::like(next));
  return changed;
}

// NOLINTBEGIN(misc-no-recursion): mayEnter checks the depth.
/// A size that changes is unknown once the iterations are joined, which would hide a body that was
/// traced for the first one only. This leaves nothing behind but the problems that it finds.
void Engine::tryTwoIterations(const Op& op, const Loop& loop) {
  if (loops_ > 0 || doubt_ > 0 || seeksLargest || followsPath()) return;
  const std::size_t mark = trail_.size();
  for (std::size_t i = 0; i < loop.initial.size(); ++i)
    shapes_.values_[loop.body->arguments[i]] = keep(valueOf(loop.initial[i]));
  ++loops_;
  ++sizeGuards_;
  assumed_ = impliedTruths(facts, loop.nextCondition);
  runBlock(loop.body->id);
  assumed_.clear();
  checkYieldedTypes(op, loop);
  if (!faulty_[op.id] && truthOf(loop.nextCondition) != false && carryChangedShapes(loop, mark)) {
    iteration_ = {op.id, 2};
    runBlock(loop.body->id);
    iteration_ = {};
  }
  --sizeGuards_;
  --loops_;
  for (; trail_.size() > mark; trail_.pop_back())
    shapes_.values_[trail_.back().first] = trail_.back().second;
}

void Engine::runLoopBlock(const Op& op) {
  checkScopes(op, "StepScopes");
  const VarId condition = conditionOf(op);
  checkCondition(op, condition);
  if (!mayEnter(op, 0)) return;
  const auto loop = loopOf(program, op);
  if (loop && seeksLargest && followIterations(op, *loop)) return passThrough(op);
  if (loop && followsPath() && runKnownIterations(op, *loop)) return passThrough(op);
  if (loop && truthOf(condition) != false) tryTwoIterations(op, *loop);
  ++loops_;
  ++uncounted_;
  for (bool again = truthOf(condition) != false; again;) {
    const std::size_t mark = trail_.size();
    // With no budget for a second pass, nothing that this one finds can be relied on.
    const std::size_t doubt = budget_ < 0 ? 1 : 0;
    doubt_ += doubt + doubtUnless(false);
    runBlock(op.subBlocks.front());
    doubt_ -= doubt + doubtUnless(false);
    checkCondition(op, condition);
    again = joinWritesSince(op, mark) && doubt == 0;
  }
  --uncounted_;
  --loops_;
  passThrough(op);
}

void Engine::runWhile(const Op& op) {
  if (op.reads.empty() || !mayEnter(op, 0)) return;
  checkCondition(op, op.reads.front());
  const auto loop = loopOf(program, op);
  if (!loop) return runOtherBlocks(op);
  const Block& body = *loop->body;
  const std::size_t count = body.arguments.size();
  if (seeksLargest && followIterations(op, *loop)) {
    for (std::size_t i = 0; i < count; ++i) setResult(op, i, valueOf(body.arguments[i]));
    return;
  }
  checkCarriedTypes(op);
  const bool ended = followsPath() ? runKnownIterations(op, *loop) : truthOf(op.reads[0]) == false;
  std::vector<Tensor> carried;
  for (const VarId start : followsPath() ? body.arguments : loop->initial)
    carried.push_back(valueOf(start));
  if (!ended) tryTwoIterations(op, *loop);
  ++loops_;
  ++uncounted_;
  for (bool again = !ended; again;) {
    const std::size_t mark = trail_.size();
    for (std::size_t i = 0; i < count; ++i) shapes_.values_[body.arguments[i]] = keep(carried[i]);
    const std::size_t doubt = budget_ < 0 ? 1 : 0;
    doubt_ += doubt + doubtUnless(false);
    runBlock(body.id);
    doubt_ -= doubt + doubtUnless(false);
    checkCondition(op, loop->nextCondition);
    checkYieldedTypes(op, *loop);
    again = joinWritesSince(op, mark);
    for (std::size_t i = 0; i < count; ++i) {
      const Tensor both = join(op, carried[i], valueOf(loop->next[i]), i);
      again = again || !sameFacts(both, carried[i]);
      carried[i] = both;
    }
    again = again && doubt == 0;
  }
  --uncounted_;
  --loops_;
  for (std::size_t i = 0; i < count; ++i) setResult(op, i, carried[i]);
}
// NOLINTEND(misc-no-recursion)

}  // namespace proglint::shapes
