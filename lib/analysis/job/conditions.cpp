#include "analysis/job/conditions.h"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "ops/collectives.h"
#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/execution_order.h"
#include "semantics/storage.h"

namespace proglint::job {
namespace {

/// Each pass takes data one round further through a loop's variables.
constexpr int kPassesOverLoops = 4;

Digest numbersIn(const Op& op) {
  Digest numbers = 0;
  for (const std::string_view name : {"value", "scale", "bias", "step"}) {
    numbers = mixed(numbers, std::bit_cast<Digest>(op.real(name).value_or(0)));
  }
  return numbers;
}

class ConditionTracer {
 public:
  ConditionTracer(Facts& facts, const Shapes& shapes)
      : program_(facts.program),
        storage_(facts.get<Storage>()),
        order_(facts.get<ExecutionOrder>()),
        shapes_(shapes),
        conditions_(program_.ops.size()) {}

  IdMap<OpId, Grounds> run() && {
    for (int pass = program_.has(Trait::Loop) ? kPassesOverLoops : 1; pass > 0; --pass) {
      values_ = IdMap<VarId, std::optional<Grounds>>(program_.variables.size());
      for (const OpId id : order_.ops()) {
        while (!open_.empty() && order_.lastStep(open_.back().op) < order_.step(id)) leave();
        const Op& op = program_[id];
        op.subBlocks.empty() ? apply(op) : enter(op);
      }
      while (!open_.empty()) leave();
    }
    return std::move(conditions_);
  }

 private:
  struct Open {
    OpId op;
    /// Of its condition and those around it.
    bool onData = false;
    bool onOwnData = false;
  };

  Grounds& of(VarId var) {
    std::optional<Grounds>& value = values_[storage_.memory(var)];
    if (value) return *value;
    const Variable& variable = program_[var];
    const bool fed = var && !variable.persistable && variable.type.kind == VarKind::DenseTensor &&
                     !variable.isBlockArgument;
    return value.emplace(Grounds{.onData = fed, .onOwnData = fed});
  }

  void write(VarId var, Grounds grounds) {
    if (!var) return;
    if (!open_.empty()) {
      grounds.onData = grounds.onData || open_.back().onData;
      grounds.onOwnData = grounds.onOwnData || open_.back().onOwnData;
    }
    of(var) = grounds;
    for (const VarId member : storage_.originalMembers(var)) {
      if (member) of(member) = grounds;
    }
  }

  void apply(const Op& op) {
    if (op.is(Trait::Feed, Trait::Parameter, Trait::SplitsList, Trait::TakesMember)) return;
    if (op.is(Trait::Yield)) return yield(op);
    if (op.is(Trait::Fuses) && !op.flag("copy_data")) return;
    Grounds grounds{.form = digestOf(plainName(op)), .numbers = numbersIn(op)};
    for (const VarId var : op.reads) grounds.join(of(var));
    const auto collective = collectiveOf(op);
    if (collective && collective->equalizes()) {
      grounds = {.onData = grounds.onData};
    } else if (op.is(Trait::Random, Trait::Reader) || (collective && collective->waits())) {
      grounds.onData = grounds.onOwnData = true;
    }
    for (std::size_t i = 0; i < op.writes.size(); ++i) {
      // A list only names its members, which keep their own grounds.
      if (op.is(Trait::MakesList)) {
        of(op.writes[i]) = grounds;
        continue;
      }
      const shapes::DimSpan values = shapes_.result(op, i).values;
      Grounds result = grounds;
      if (!values.empty() && shapes::allKnown(values)) {
        result.onData = result.onOwnData = false;
        result.holds = values.size() == 1 && !values.front().is(0);
      }
      write(op.writes[i], result);
    }
  }

  void yield(const Op& op) {
    const OpId owner = program_[op.block].owner;
    if (!owner) return;
    const auto results = program_[owner].writes;
    const auto values = yieldedResults(program_, op);
    for (std::size_t i = 0; i < std::min(results.size(), values.size()); ++i) {
      Grounds grounds = of(results[i]);
      grounds.join(of(values[i]));
      grounds.holds = false;
      write(results[i], grounds);
    }
  }

  void enter(const Op& op) {
    const Grounds before = conditions_[op.id];
    Grounds& condition = conditions_[op.id];
    const VarId decides = conditionOf(op);
    condition = decides ? of(decides) : Grounds{.holds = op.is(Trait::CallsBlock)};
    if (op.is(Trait::TakesYields)) {
      for (const VarId result : op.writes) of(result) = {};
    }
    if (const auto loop = loopOf(program_, op)) {
      condition.holds = false;
      condition.onData = condition.onData || before.onData;
      condition.onOwnData = condition.onOwnData || before.onOwnData;
      for (std::size_t i = 0; i < loop->initial.size(); ++i) {
        write(loop->body->arguments[i], of(loop->initial[i]));
      }
      for (const auto& [var, last] : carried_[op.id]) {
        of(var).onData = of(var).onData || last.onData;
        of(var).onOwnData = of(var).onOwnData || last.onOwnData;
      }
    }
    const Open outer = open_.empty() ? Open() : open_.back();
    open_.push_back(
        {op.id, outer.onData || condition.onData, outer.onOwnData || condition.onOwnData});
  }

  void leave() {
    const Op& op = program_[open_.back().op];
    open_.pop_back();
    const auto loop = loopOf(program_, op);
    if (!loop) return;
    conditions_[op.id].join(of(loop->nextCondition));
    auto& carried = carried_[op.id];
    carried.clear();
    for (const VarId var : op.writes) {
      if (var) carried.emplace_back(var, of(var));
    }
  }

  const Program& program_;
  const Storage& storage_;
  const ExecutionOrder& order_;
  const Shapes& shapes_;
  IdMap<VarId, std::optional<Grounds>> values_;
  IdMap<OpId, Grounds> conditions_;
  /// What each loop left in its variables in the pass before.
  std::map<OpId, std::vector<std::pair<VarId, Grounds>>> carried_;
  std::vector<Open> open_;
};

}  // namespace

void Grounds::join(const Grounds& other) {
  form = mixed(form, other.form);
  numbers = mixed(numbers, other.numbers);
  onData = onData || other.onData;
  onOwnData = onOwnData || other.onOwnData;
}

IdMap<OpId, Grounds> groundsOfConditions(Facts& facts, const Shapes& shapes) {
  return ConditionTracer(facts, shapes).run();
}

}  // namespace proglint::job
