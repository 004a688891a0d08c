#include "analysis/parallel/accesses.h"

#include <utility>
#include <vector>

#include "analysis/parallel/shared_storage.h"

namespace proglint::parallel {
namespace {

/// Notes an access at its op, and at each op around it up to the block that defines the storage.
class AccessLog {
 public:
  AccessLog(const Program& program, const SharedStorage& storage)
      : program_(program), storage_(storage), lastBlock_(program.variables.size()) {}

  void add(const Op& op, VarId value) {
    addStorage(op, value);
    for (const VarId member : storage_.members(value)) addStorage(op, member);
  }

  [[nodiscard]] IdLists<OpId, VarId> lists() const { return {program_.ops.size(), entries_}; }

 private:
  void addStorage(const Op& op, VarId value) {
    const VarId var = storage_.of(value);
    if (!var) return;
    entries_.emplace_back(op.id, var);
    if (!program_[var].declared() || std::exchange(lastBlock_[var], op.block) == op.block) return;
    for (BlockId block = op.block; block != program_[var].block && program_[block].owner;) {
      const Op& owner = program_[program_[block].owner];
      entries_.emplace_back(owner.id, var);
      block = owner.block;
    }
  }

  const Program& program_;
  const SharedStorage& storage_;
  IdMap<VarId, BlockId> lastBlock_;
  std::vector<std::pair<OpId, VarId>> entries_;
};

}  // namespace

Accesses::Accesses(Facts& facts) : pir_(facts.program.isPir()) {
  if (!pir_) return;
  const auto& storage = facts.get<SharedStorage>();
  AccessLog read(facts.program, storage);
  AccessLog written(facts.program, storage);
  for (const Op& op : facts.program.ops) {
    for (const VarId value : op.reads) read.add(op, value);
    // Making a list or taking it apart changes none of its members.
    if (runsNoInstruction(op) && !op.reads.empty()) continue;
    for (const VarId value : op.writes) {
      if (facts.program[value].type.kind != VarKind::Null) written.add(op, value);
    }
  }
  reads_ = read.lists();
  writes_ = written.lists();
}

}  // namespace proglint::parallel
