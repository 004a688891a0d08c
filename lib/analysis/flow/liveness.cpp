#include "analysis/flow/liveness.h"

#include <algorithm>
#include <unordered_set>

#include "semantics/def_use.h"
#include "semantics/execution_order.h"
#include "semantics/interface.h"
#include "semantics/op_classes.h"
#include "semantics/roles.h"
#include "support/contains.h"

namespace proglint {
namespace {

bool onlyBringsInValue(const Op& op) {
  return op.name == "feed" || op.type == "pd_op.data" || op.type == "builtin.parameter";
}

bool typeHasSideEffect(const Facts& facts, const Op& op) {
  if (onlyBringsInValue(op)) return false;
  const bool inPlace = facts.program.isPir() && op.name.ends_with('_') && op.name != "batch_norm_";
  return inPlace || facts.schema(op) == nullptr || isDistributedOp(op) ||
         isOneOf(op.name,
                 {"fetch", "fetch_v2", "print", "assert", "save", "save_combine", "py_func", "read",
                  "enqueue", "dequeue", "coalesce_tensor", "share_buffer", "share_data",
                  "tuple_push", "tuple_pop", "shadow_output", "set_parameter"});
}

std::vector<OpId> opsWithSideEffects(const Facts& facts) {
  const Program& program = facts.program;
  std::vector<std::optional<bool>> byType(program.opTypes.size());
  const auto isPersistable = [&](VarId var) { return program[var].persistable; };
  std::vector<OpId> found;
  for (const Op& op : program.ops) {
    std::optional<bool>& known = byType[op.typeIndex];
    if (!known) known = typeHasSideEffect(facts, op);
    const bool noResult = op.writes.empty() && op.subBlocks.empty() && op.type != "cf.yield";
    if (*known || noResult || (!program.isPir() && std::ranges::any_of(op.writes, isPersistable))) {
      found.push_back(op.id);
    }
  }
  return found;
}

IdMap<OpId, bool> markLive(Facts& facts) {
  const Program& program = facts.program;
  const auto& uses = facts.get<DefUse>();
  IdMap<OpId, bool> live(program.ops.size());
  IdMap<VarId, bool> needed(program.variables.size());
  std::vector<OpId> pending = opsWithSideEffects(facts);
  for (const std::string& name : facts.options.keep) {
    for (const Use& writer : uses.writers(program.findOwn(program.topBlock().id, name)))
      pending.push_back(writer.op);
  }
  while (!pending.empty()) {
    const Op& op = program[pending.back()];
    pending.pop_back();
    if (live[op.id]) continue;
    live[op.id] = true;
    if (const OpId owner = program[op.block].owner) pending.push_back(owner);
    for (const VarId var : op.reads) {
      if (needed[var]) continue;
      needed[var] = true;
      for (const Use& writer : uses.writers(var)) pending.push_back(writer.op);
    }
    for (const BlockId block : op.subBlocks) {
      const auto inside = program[block].ops;
      // What a region yields is live with its op; so is all of a block whose op we do not model.
      const bool modelled = program.isPir() || isOneOf(op.type, {"while", "conditional_block",
                                                                 "conditional_block_infer"});
      for (const Op& inner : modelled ? inside.last(inside.empty() ? 0 : 1) : inside) {
        if (!modelled || inner.type == "cf.yield") pending.push_back(inner.id);
      }
    }
  }
  return live;
}

/// Union-find over ops.
class OpGroups {
 public:
  explicit OpGroups(std::size_t count) : parents_(count) {}

  OpId leader(OpId op) {
    while (const OpId parent = parents_[op]) {
      if (parents_[parent]) parents_[op] = parents_[parent];
      op = parent;
    }
    return op;
  }

  void join(OpId left, OpId right) {
    const auto [first, second] = std::minmax({leader(left), leader(right)});
    if (first != second) parents_[second] = first;
  }

 private:
  IdMap<OpId, OpId> parents_;
};

std::vector<std::vector<OpId>> groupDeadOps(Facts& facts, const IdMap<OpId, bool>& live) {
  const Program& program = facts.program;
  const auto& order = facts.get<ExecutionOrder>();
  const auto isDead = [&](OpId op) { return !live[op] && !onlyBringsInValue(program[op]); };
  OpGroups groups(program.ops.size());
  IdMap<VarId, OpId> deadWriter(program.variables.size());
  std::vector<OpId> dead;
  for (const OpId id : order.ops()) {
    if (!isDead(id)) continue;
    dead.push_back(id);
    const Op& op = program[id];
    if (const OpId owner = program[op.block].owner; owner && isDead(owner)) groups.join(id, owner);
    for (const VarId var : op.reads) {
      if (var && deadWriter[var]) groups.join(id, deadWriter[var]);
    }
    for (const VarId var : op.writes) deadWriter[var] = id;
  }
  std::vector<std::vector<OpId>> regions;
  IdMap<OpId, std::uint32_t> regionNumber(program.ops.size());
  for (const OpId op : dead) {
    std::uint32_t& number = regionNumber[groups.leader(op)];
    if (number == 0) {
      regions.emplace_back();
      number = static_cast<std::uint32_t>(regions.size());
    }
    regions[number - 1].push_back(op);
  }
  return regions;
}

/// Control-flow ops and a few others name variables in text attributes.
std::unordered_set<std::string_view> namesInAttributes(const Program& program) {
  std::unordered_set<std::string_view> names;
  for (const Op& op : program.ops) {
    for (const Attribute& attribute : op.attributes) {
      if (attribute.type != AttributeType::Strings) continue;
      for (const std::string_view text : attribute.texts()) names.insert(text);
    }
    // These ops copy their slots' variables to and from variables of the same name in the block.
    for (const auto vars : {op.reads, op.writes}) {
      if (op.subBlocks.empty()) break;
      for (const VarId var : vars) names.insert(program[var].name);
    }
  }
  return names;
}

}  // namespace

Liveness::Liveness(Facts& facts) : live_(facts.program.ops.size(), true) {
  const auto& ports = facts.get<Interface>();
  known_ = facts.get<Roles>().isExport() && !ports.outputs.empty();
  if (known_) {
    live_ = markLive(facts);
    deadRegions_ = groupDeadOps(facts, live_);
    for (const Port& input : ports.inputs) {
      if (!live_[input.op]) unusedFeeds_.push_back(input.op);
    }
  }
  findUnnamed(facts);
}

void Liveness::findUnnamed(Facts& facts) {
  const Program& program = facts.program;
  const auto& uses = facts.get<DefUse>();
  for (const Variable& var : program.variables) {
    if (!var.declared() || var.supersededBy || !uses.readers(var.id).empty()) continue;
    const auto writers = uses.writers(var.id);
    const bool onlyDefined =
        program.isPir() && !writers.empty() && onlyBringsInValue(program[writers.front().op]);
    if (var.persistable) {
      if (known_ && var.type.holdsTensors() && (writers.empty() || onlyDefined))
        unusedParameters_.push_back(var.id);
    } else if (writers.empty() && !program.isPir() && var.name != kEmptyVarName) {
      unusedVariables_.push_back(var.id);
    }
  }
  if (program.isPir() || (unusedParameters_.empty() && unusedVariables_.empty())) return;
  const auto mentioned = namesInAttributes(program);
  const auto isMentioned = [&](VarId var) { return mentioned.contains(program[var].name); };
  std::erase_if(unusedParameters_, isMentioned);
  std::erase_if(unusedVariables_, isMentioned);
}

}  // namespace proglint
