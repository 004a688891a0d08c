#include "analysis/parallel/gradient_trace.h"

#include <algorithm>
#include <optional>

#include "analysis/parallel/op_effects.h"
#include "semantics/execution_order.h"
#include "semantics/roles.h"

namespace proglint::parallel {
namespace {

class Tracer {
 public:
  Tracer(Facts& facts, GradientTrace& trace)
      : program_(facts.program),
        storage_(facts.get<SharedStorage>()),
        order_(facts.get<ExecutionOrder>()),
        updates_(facts.get<Updates>().all),
        trace_(trace),
        states_(trace.states),
        effects_(program_.opTypes.size()),
        listed_(program_.variables.size()) {
    for (const ParameterGradient& pair : facts.get<Roles>().pairs()) listed_[pair.gradient] = true;
  }

  void run() {
    for (const OpId id : order_.ops()) {
      const Op& op = program_[id];
      while (!open_.empty() && order_.lastStep(open_.back()) < order_.step(id)) leaveBlocks();
      if (!op.subBlocks.empty()) {
        enterBlocks(op);
      } else if (!applyUpdates(op)) {
        apply(op);
      }
    }
    while (!open_.empty()) leaveBlocks();
  }

 private:
  Effect effect(const Op& op) {
    auto& known = effects_[op.typeIndex];
    if (!known) known = effectOf(op);
    return *known;
  }

  [[nodiscard]] bool isScalar(VarId var) const {
    return std::ranges::all_of(program_[var].type.dims, [](std::int64_t dim) { return dim == 1; });
  }

  template <class Visit>
  void forEachTensor(std::span<const VarId> vars, const Visit& visit) const {
    for (const VarId var : vars) {
      if (!storage_.isList(var)) visit(var);
      for (const VarId member : storage_.members(var)) visit(member);
    }
  }

  void fill(const Op& op, const GradientState& state) {
    forEachTensor(op.writes, [&](VarId var) { states_.write(var, state); });
  }

  void apply(const Op& op) {
    switch (effect(op)) {
      case Effect::Compute:
        return compute(op);
      case Effect::PassOn:
        return passOn(op);
      case Effect::Measure:
      case Effect::Overwrite:
        return fill(op, {});
      case Effect::Reduce:
        return reduce(op);
      case Effect::Coalesce:
        return coalesce(op);
      case Effect::Yield:
        return yield(op);
      case Effect::Name:
        return;
      case Effect::SplitLayer:
        trace_.modelRings.insert(ringOf(op));
        break;
      case Effect::OwnWeights:
        if (!trace_.ownWeights) trace_.ownWeights = op.id;
        break;
      case Effect::HiddenShare:
        if (!trace_.hiddenShare) trace_.hiddenShare = op.id;
        break;
      case Effect::Stage:
        trace_.pipelined = true;
        break;
      case Effect::Combine:
        break;
    }
    combine(op);
  }

  void compute(const Op& op) {
    forEachTensor(op.reads, [&](VarId var) {
      const GradientState state = states_.read(var);
      if (state.reduction && !state.local && !isScalar(var)) {
        trace_.modelRings.insert(ringOf(program_[state.reduction]));
      }
    });
    fill(op, {.local = op.id});
  }

  void combine(const Op& op) {
    // Keeps the members of a buffer apart when all of it is scaled.
    if (op.reads.size() == 1 && op.writes.size() == 1 && same(op.reads[0], op.writes[0])) return;
    GradientState ofTensors;
    GradientState ofScalars;
    forEachTensor(op.reads, [&](VarId var) {
      (isScalar(var) ? ofScalars : ofTensors).join(states_.read(var));
    });
    forEachTensor(op.writes, [&](VarId var) {
      // A factor, even an all-reduced one, does not change whose gradient a tensor is.
      GradientState state = ofTensors;
      if (!state.local && !state.reduction) state = ofScalars;
      if (listed_[var] && !state.local && !state.reduction) state.local = op.id;
      states_.write(var, program_[var].type.dataType == DataType::Bool ? GradientState() : state);
    });
  }

  void passOn(const Op& op) {
    const auto inputs = storage_.tensors(op.inputs, "X", "x");
    const auto outputs = storage_.tensors(op.outputs, "Out", "out");
    for (std::size_t i = 0; i < std::min(inputs.size(), outputs.size()); ++i) {
      if (!same(inputs[i], outputs[i])) states_.write(outputs[i], states_.read(inputs[i]));
    }
  }

  void reduce(const Op& op) {
    if (op.flag("use_model_parallel")) {
      trace_.modelRings.insert(ringOf(op));
      return combine(op);
    }
    for (const VarId var : storage_.tensors(op.inputs, "X", "x")) {
      const GradientState state = states_.read(var);
      if (program_[storage_.of(var)].persistable && !state.local && !state.reduction &&
          !states_.isFused(var)) {
        trace_.reducedState.push_back(storage_.of(var));
        if (program_[storage_.of(var)].isParameter) return fill(op, {});
      }
    }
    lastReduction_ = op.id;
    fill(op, {.reduction = op.id});
  }

  void coalesce(const Op& op) {
    const auto inputs = storage_.tensors(op.inputs, "Input", "input");
    const auto outputs = storage_.tensors(op.outputs, "Output", "output");
    const auto fused = storage_.tensors(op.outputs, "FusedOutput", "fused_output");
    if (fused.empty()) return;
    const bool copies = op.flag("copy_data");
    const OpId reducedTooSoon = states_.read(fused[0]).reduction;
    states_.startBuffer(op.id, fused[0]);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const VarId member = i < outputs.size() ? outputs[i] : VarId();
      GradientState copied = copies ? states_.read(inputs[i]) : GradientState();
      if (!copied.reduction) copied.reduction = reducedTooSoon;
      states_.addMember(member, copied);
      // PIR numbers a member only if something takes it out of the list.
      if (!member && copied.local) states_.write(fused[0], copied);
    }
  }

  bool applyUpdates(const Op& op) {
    if (op.inputs.size() < 3) return false;
    const auto own = std::ranges::equal_range(updates_, op.id, {}, &Update::op);
    // These two exchange the gradients themselves.
    if (!op.name.starts_with("distributed_fused_lamb") && !op.name.starts_with("dgc_")) {
      for (const Update& update : own) {
        trace_.updates.push_back({update, states_.read(update.gradient)});
      }
    }
    return !own.empty();
  }

  void enterBlocks(const Op& op) {
    open_.push_back(op.id);
    if (op.type != "pd_op.while") return;
    const auto arguments = program_[op.subBlocks[0]].arguments;
    for (std::size_t i = 0; i < arguments.size() && i + 1 < op.reads.size(); ++i) {
      states_.write(arguments[i], states_.read(op.reads[i + 1]));
    }
  }

  /// A ProgramDesc's gradient op copies its results out of variables of its own block.
  void leaveBlocks() {
    const Op& op = program_[open_.back()];
    open_.pop_back();
    if (effect(op) != Effect::Compute) return;
    const bool reducedInside = lastReduction_ && order_.step(lastReduction_) > order_.step(op.id);
    fill(op, {.local = reducedInside ? OpId() : op.id});
  }

  /// A branch that reduces outweighs one that does not: some steps only accumulate.
  void yield(const Op& op) {
    if (!program_[op.block].owner) return;
    const Op& owner = program_[program_[op.block].owner];
    const std::size_t skipped = owner.type == "pd_op.while" ? 1 : 0;
    for (std::size_t i = 0; i < owner.writes.size() && i + skipped < op.reads.size(); ++i) {
      const GradientState earlier = states_.read(owner.writes[i]);
      const GradientState state = states_.read(op.reads[i + skipped]);
      if (earlier.reduction && !earlier.local) continue;
      if (state.local || state.reduction) states_.write(owner.writes[i], state);
    }
  }

  [[nodiscard]] bool same(VarId left, VarId right) const {
    return storage_.of(left) == storage_.of(right);
  }

  const Program& program_;
  const SharedStorage& storage_;
  const ExecutionOrder& order_;
  const std::vector<Update>& updates_;
  GradientTrace& trace_;
  GradientStates& states_;
  /// By op type.
  std::vector<std::optional<Effect>> effects_;
  /// Named as a gradient by `op_role_var`, whichever op computes it.
  IdMap<VarId, bool> listed_;
  /// The ops whose blocks are running.
  std::vector<OpId> open_;
  OpId lastReduction_;
};

}  // namespace

std::int64_t ringOf(const Op& op) { return op.integer("ring_id").value_or(0); }

GradientTrace::GradientTrace(Facts& facts) : states(facts.program, facts.get<SharedStorage>()) {
  Tracer(facts, *this).run();
}

}  // namespace proglint::parallel
