#include "semantics/storage.h"

#include <utility>

#include "support/contains.h"

namespace proglint {

PirStorage::PirStorage(Facts& facts) : roots_(facts.program.variables.size()) {
  const Program& program = facts.program;
  if (!program.isPir()) return;
  for (const Op& op : program.ops) {
    if (op.reads.empty() || op.writes.empty()) continue;
    const VarId first = root(op.reads.front());
    if (op.type == "builtin.combine") {
      members_[op.writes.front()].assign(op.reads.begin(), op.reads.end());
    } else if (op.type == "builtin.split") {
      std::int64_t position = 0;
      for (const VarId result : op.writes) takeMember(program, first, position++, result);
    } else if (op.type == "builtin.slice") {
      takeMember(program, first, op.integer("index").value_or(-1), op.writes.front());
    } else if (op.type == "pd_op.array_write_") {
      roots_[op.writes.front()] = first;
    }
  }
}

void PirStorage::takeMember(const Program& program, VarId list, std::int64_t position,
                            VarId result) {
  std::vector<VarId>& members = members_[list];
  if (members.empty()) members.resize(program[list].type.memberCount);
  if (position < 0 || std::cmp_greater_equal(position, members.size())) return;
  if (members[position]) {
    roots_[result] = root(members[position]);
  } else if (program[result].block == program[list].block) {
    members[position] = result;
  } else {
    roots_[result] = list;
  }
}

std::span<const VarId> PirStorage::members(VarId list) const {
  const auto found = members_.find(list);
  return found == members_.end() ? std::span<const VarId>() : found->second;
}

bool runsNoInstruction(const Op& op) {
  return op.type == "pd_op.data" || (op.type.starts_with("builtin.") &&
                                     isOneOf(op.name, {"parameter", "split", "slice", "combine"}));
}

}  // namespace proglint
