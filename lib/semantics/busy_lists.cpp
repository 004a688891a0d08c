#include "semantics/busy_lists.h"

#include <algorithm>

#include "ops/traits.h"
#include "semantics/effects.h"
#include "semantics/execution_order.h"

namespace proglint {
namespace {

/// With no more members or no more readers than this, the time is a bounded multiple of the size.
constexpr std::size_t kFew = 32;

bool isLong(const Variable& var) { return var.type.memberCount > kFew; }

}  // namespace

BusyLists::BusyLists(Facts& facts) {
  const Program& program = facts.program;
  if (std::ranges::none_of(program.variables, isLong)) return;
  for (const OpId id : facts.get<ExecutionOrder>().ops()) {
    const Op& op = program[id];
    for (const Slot& slot : op.inputs) {
      if (slot.vars.empty() || !isLong(program[slot.vars.front()])) continue;
      Readers& readers = readers_[slot.vars.front()];
      ++readers.count;
      if (op.is(Trait::NoInstruction)) continue;
      if (!readers.first) readers.first = id;
      readers.last = id;
      if (!needsBuffer(facts, op, slot)) continue;
      if (!readers.firstOfData) readers.firstOfData = id;
      readers.lastOfData = id;
    }
  }
  std::erase_if(readers_, [](const auto& entry) { return entry.second.count <= kFew; });
}

bool BusyLists::isInnerRead(const Op& op, VarId var) const {
  const auto found = readers_.find(var);
  if (found == readers_.end() || op.is(Trait::NoInstruction)) return false;
  const auto& [count, first, last, firstOfData, lastOfData] = found->second;
  const bool writesIt = !op.writes.empty() && op.writes.front() <= var && var <= op.writes.back();
  return !writesIt && op.id != first && op.id != last && op.id != firstOfData &&
         op.id != lastOfData;
}

}  // namespace proglint
