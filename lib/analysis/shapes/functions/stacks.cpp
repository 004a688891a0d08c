// PIR's stacks, which carry forward values to the gradient's branch or loop. A stack, its inlet and
// its outlet each have one value: the index of the stack's variable.

#include "analysis/shapes/engine.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::shapes {

void Engine::runStackCreate(const Op& op) {
  if (op.writes.size() != 3) {
    Call(*this, op).conflict({}, "has {}, but needs 3: the stack, its inlet and its outlet",
                             counted(op.writes.size(), "result"));
  }
  const Dim stack = op.writes.front().index();
  const Tensor end{.kind = VarKind::Stack, .values = arena().copy(DimSpan(&stack, 1))};
  for (std::size_t i = 0; i < op.writes.size(); ++i) setResult(op, i, end);
}

VarId Engine::stackOf(const Op& op) {
  if (op.reads.empty()) throw Abandoned{Cause::Fault};
  Call call(*this, op);
  const Tensor end = call.read(op.reads.front());
  if (end.kind == VarKind::DenseTensor)
    call.typeConflict(end, "needs a stack, but is given {}", call.show(end));
  if (end.kind != VarKind::Stack || end.values.empty() || !end.values[0].known()) throw Abandoned{};
  return VarId(end.values[0].value());
}

void Engine::runPush(const Op& op) {
  const VarId stack = stackOf(op);
  if (contains(op.reads, VarId()))
    Call(*this, op).conflict({}, "is given an absent value, which cannot be put on a stack");
  scratch.clear();
  for (const VarId var : op.reads.subspan(1)) scratch.push_back(valueOf(var));
  // What is popped may come from any iteration.
  const auto earlier = seeksLargest ? pushed_[stack].members() : std::span<const Tensor>();
  for (std::size_t i = 0; i < earlier.size() && i < scratch.size(); ++i)
    scratch[i] = join(op, earlier[i], scratch[i], i);
  pushed_[stack] = listOf(scratch, true);
}

void Engine::runPop(const Op& op) {
  const auto found = pushed_.find(stackOf(op));
  if (found == pushed_.end()) return;
  const auto values = found->second.members();
  if (values.size() < op.writes.size()) {
    Call(*this, op).conflict({}, "takes {} from a stack that is given {}",
                             counted(op.writes.size(), "value"), values.size());
  }
  if (values.size() != op.writes.size()) return;
  for (std::size_t i = 0; i < values.size(); ++i) setResult(op, i, values[i]);
}

}  // namespace proglint::shapes
