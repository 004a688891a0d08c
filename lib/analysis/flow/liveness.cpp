#include "analysis/flow/liveness.h"

#include <algorithm>
#include <unordered_set>

#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "semantics/interface.h"
#include "semantics/roles.h"
#include "support/contains.h"

namespace proglint {
namespace {

bool onlyBringsInValue(const Op& op) { return op.is(Trait::Feed, Trait::Parameter); }

/// Spreads from the ops that must run to those that they need.
class LiveOps {
 public:
  explicit LiveOps(Facts& facts)
      : program_(facts.program),
        uses_(facts.get<DefUse>()),
        live_(program_.ops.size()),
        needed_(program_.variables.size()) {
    for (const Op& op : program_.ops) {
      if (!onlyBringsInValue(op) && hasSideEffect(facts, op)) pending_.push_back(op.id);
    }
    for (const std::string& name : facts.options.keep) {
      need(program_.findOwn(program_.topBlock().id, name));
    }
    spread();
    keepRandomSequence(facts);
  }

  IdMap<OpId, bool> take() && { return std::move(live_); }

 private:
  void need(VarId var) {
    if (needed_[var]) return;
    needed_[var] = true;
    for (const Use& writer : uses_.writers(var)) pending_.push_back(writer.op);
  }

  void spread() {
    while (!pending_.empty()) {
      const Op& op = program_[pending_.back()];
      pending_.pop_back();
      if (live_[op.id]) continue;
      live_[op.id] = true;
      if (const OpId owner = program_[op.block].owner) pending_.push_back(owner);
      for (const VarId var : op.reads) need(var);
      // A write to its result is a write to its input.
      if (op.is(Trait::SharesMemory)) {
        for (const VarId var : op.writes) need(var);
      }
      for (const BlockId block : op.subBlocks) enter(op, program_[block]);
    }
  }

  /// What a region yields is live with its op; so is all of a block whose op does more than run it.
  void enter(const Op& owner, const Block& block) {
    if (owner.is(Trait::TakesYields) ||
        (onlyRunsItsBlocks(owner) && !owner.is(Trait::CallsBlock))) {
      if (!block.ops.empty() && block.ops.back().is(Trait::Yield)) {
        pending_.push_back(block.ops.back().id);
      }
      return;
    }
    for (const Op& inner : block.ops) pending_.push_back(inner.id);
  }

  /// Random ops share one generator from run to run, so what a live one draws depends on them all.
  void keepRandomSequence(const Facts& facts) {
    const auto draws = [&](const Op& op) { return mayDrawRandomNumbers(facts, op); };
    if (!program_.has(Trait::Random) || std::ranges::none_of(program_.ops, [&](const Op& op) {
          return live_[op.id] && draws(op);
        })) {
      return;
    }
    for (const Op& op : program_.ops) {
      if (draws(op)) pending_.push_back(op.id);
    }
    spread();
  }

  const Program& program_;
  const DefUse& uses_;
  IdMap<OpId, bool> live_;
  IdMap<VarId, bool> needed_;
  std::vector<OpId> pending_;
};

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
    live_ = LiveOps(facts).take();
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
  const bool declares = formatRules(program).declaresVariables;
  for (const Variable& var : program.variables) {
    if (!var.declared() || var.supersededBy || !uses.readers(var.id).empty()) continue;
    const auto writers = uses.writers(var.id);
    const bool onlyDefined =
        !declares && !writers.empty() && onlyBringsInValue(program[writers.front().op]);
    if (var.persistable) {
      if (known_ && var.type.holdsTensors() && (writers.empty() || onlyDefined))
        unusedParameters_.push_back(var.id);
    } else if (writers.empty() && declares && var.name != kEmptyVarName) {
      unusedVariables_.push_back(var.id);
    }
  }
  if (!declares || (unusedParameters_.empty() && unusedVariables_.empty())) return;
  const auto mentioned = namesInAttributes(program);
  const auto isMentioned = [&](VarId var) { return mentioned.contains(program[var].name); };
  std::erase_if(unusedParameters_, isMentioned);
  std::erase_if(unusedVariables_, isMentioned);
}

}  // namespace proglint
