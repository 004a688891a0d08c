#include "analysis/parallel/gradient_trace.h"

#include <algorithm>
#include <optional>

#include "ops/traits.h"
#include "semantics/busy_lists.h"
#include "semantics/control_flow.h"
#include "semantics/execution_order.h"
#include "semantics/roles.h"

namespace proglint::parallel {
namespace {

class Tracer {
 public:
  Tracer(Facts& facts, GradientTrace& trace)
      : program_(facts.program),
        storage_(facts.get<Storage>()),
        busy_(facts.get<BusyLists>()),
        order_(facts.get<ExecutionOrder>()),
        updates_(facts.get<Updates>().all),
        trace_(trace),
        states_(trace.states),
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
  static bool makesGradients(const Op& op) {
    return op.is(Trait::Gradient, Trait::MayMakeGradient);
  }

  [[nodiscard]] bool isScalar(VarId var) const {
    return std::ranges::all_of(program_[var].type.dims, [](std::int64_t dim) { return dim == 1; });
  }

  template <class Visit>
  void forEachTensor(std::span<const VarId> vars, const Visit& visit) const {
    for (const VarId var : vars) {
      if (!storage_.isList(var)) visit(var);
      for (const VarId member : storage_.originalMembers(var)) visit(member);
    }
  }

  /// Most readers of a busy list learn nothing of its members, which never gives an error.
  template <class Visit>
  void forEachOperand(const Op& op, const Visit& visit) const {
    for (const VarId& var : op.reads) {
      if (!busy_.isInnerRead(op, var)) forEachTensor({&var, 1}, visit);
    }
  }

  void fill(const Op& op, const GradientState& state) {
    forEachTensor(op.writes, [&](VarId var) { states_.write(var, state); });
  }

  void apply(const Op& op) {
    if (op.is(Trait::Reduces)) return reduce(op);
    if (makesGradients(op)) return compute(op);
    if (op.is(Trait::PassesOn)) return passOn(op);
    if (op.is(Trait::Measures, Trait::Broadcasts)) return fill(op, {});
    if (op.is(Trait::Fuses)) return coalesce(op);
    if (op.is(Trait::Yield)) return yield(op);
    if (op.is(Trait::Builtin)) return;
    if (op.is(Trait::SplitsLayer)) trace_.modelRings.insert(ringOf(op));
    if (op.is(Trait::OwnWeights) && !trace_.ownWeights) trace_.ownWeights = op.id;
    if (op.is(Trait::ViewsPart) && !trace_.hiddenShare) trace_.hiddenShare = op.id;
    if (op.is(Trait::PointToPoint)) trace_.pipelined = true;
    combine(op);
  }

  void compute(const Op& op) {
    forEachOperand(op, [&](VarId var) {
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
    forEachOperand(
        op, [&](VarId var) { (isScalar(var) ? ofScalars : ofTensors).join(states_.read(var)); });
    forEachTensor(op.writes, [&](VarId var) {
      // A factor, even an all-reduced one, does not change whose gradient a tensor is.
      GradientState state = ofTensors;
      if (!state.local && !state.reduction) state = ofScalars;
      if (listed_[var] && !state.local && !state.reduction) state.local = op.id;
      states_.write(var, program_[var].type.dataType == DataType::Bool ? GradientState() : state);
    });
  }

  void passOn(const Op& op) {
    const auto inputs = storage_.tensorsIn(op.inputs, "X");
    const auto outputs = storage_.tensorsIn(op.outputs, "Out");
    for (std::size_t i = 0; i < std::min(inputs.size(), outputs.size()); ++i) {
      if (!same(inputs[i], outputs[i])) states_.write(outputs[i], states_.read(inputs[i]));
    }
  }

  void reduce(const Op& op) {
    if (op.flag("use_model_parallel")) {
      trace_.modelRings.insert(ringOf(op));
      return combine(op);
    }
    for (const VarId var : storage_.tensorsIn(op.inputs, "X")) {
      const GradientState state = states_.read(var);
      if (program_[storage_.tensor(var)].persistable && !state.local && !state.reduction &&
          !states_.isFused(var)) {
        trace_.reducedState.push_back(storage_.tensor(var));
        if (program_[storage_.tensor(var)].isParameter) return fill(op, {});
      }
    }
    lastReduction_ = op.id;
    fill(op, {.reduction = op.id});
  }

  void coalesce(const Op& op) {
    const auto inputs = storage_.tensorsIn(op.inputs, "Input");
    const auto outputs = storage_.tensorsIn(op.outputs, "Output");
    const auto fused = storage_.tensorsIn(op.outputs, "FusedOutput");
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
    if (!op.is(Trait::ExchangesGradients)) {
      for (const Update& update : own) {
        trace_.updates.push_back({update, states_.read(update.gradient)});
      }
    }
    return !own.empty();
  }

  void enterBlocks(const Op& op) {
    open_.push_back(op.id);
    const auto loop = loopOf(program_, op);
    for (std::size_t i = 0; loop && i < loop->initial.size(); ++i) {
      states_.write(loop->body->arguments[i], states_.read(loop->initial[i]));
    }
  }

  /// A ProgramDesc's gradient op copies its results out of variables of its own block.
  void leaveBlocks() {
    const Op& op = program_[open_.back()];
    open_.pop_back();
    if (!makesGradients(op)) return;
    const bool reducedInside = lastReduction_ && order_.step(lastReduction_) > order_.step(op.id);
    fill(op, {.local = reducedInside ? OpId() : op.id});
  }

  /// A branch that reduces outweighs one that does not: some steps only accumulate.
  void yield(const Op& op) {
    if (!program_[op.block].owner) return;
    const Op& owner = program_[program_[op.block].owner];
    const auto values = yieldedResults(program_, op);
    for (std::size_t i = 0; i < owner.writes.size() && i < values.size(); ++i) {
      const GradientState earlier = states_.read(owner.writes[i]);
      const GradientState state = states_.read(values[i]);
      if (earlier.reduction && !earlier.local) continue;
      if (state.local || state.reduction) states_.write(owner.writes[i], state);
    }
  }

  [[nodiscard]] bool same(VarId left, VarId right) const {
    return storage_.tensor(left) == storage_.tensor(right);
  }

  const Program& program_;
  const Storage& storage_;
  const BusyLists& busy_;
  const ExecutionOrder& order_;
  const std::vector<Update>& updates_;
  GradientTrace& trace_;
  GradientStates& states_;
  /// Named as a gradient by `op_role_var`, whichever op computes it.
  IdMap<VarId, bool> listed_;
  /// The ops whose blocks are running.
  std::vector<OpId> open_;
  OpId lastReduction_;
};

}  // namespace

std::int64_t ringOf(const Op& op) { return op.integer("ring_id").value_or(0); }

GradientTrace::GradientTrace(Facts& facts) : states(facts.program, facts.get<Storage>()) {
  Tracer(facts, *this).run();
}

}  // namespace proglint::parallel
