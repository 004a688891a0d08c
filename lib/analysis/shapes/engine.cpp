#include "analysis/shapes/engine.h"

#include <algorithm>

#include "ops/traits.h"
#include "semantics/busy_lists.h"

namespace proglint::shapes {
namespace {

/// Such an op is given the whole tensor's shape, and Paddle puts the share's in before it runs.
bool isToldWholeShape(const Program& program, const Op& op) {
  const auto isSplit = [&](VarId var) {
    const Distribution* distribution = program[var].type.distribution;
    return distribution != nullptr && distribution->split;
  };
  return std::ranges::any_of(op.writes, isSplit) &&
         (op.is(Trait::Reshapes) || std::ranges::none_of(op.reads, isSplit));
}

}  // namespace

Engine::Engine(Facts& known, const ShapeBindings& bindings, Shapes::Seek seek, Shapes& shapes)
    : facts(known),
      program(known.program),
      seeksLargest(seek == Shapes::Seek::Largest),
      bindings_(bindings),
      shapes_(shapes),
      handlers_(program.opTypes.size()),
      faulty_(program.ops.size()),
      blamed_(program.variables.size()),
      isInput_(program.variables.size()),
      budget_(static_cast<std::int64_t>(program.ops.size()) * 8 + 100'000) {
  shapes_.firstResult_ = IdMap<OpId, std::size_t>(program.ops.size());
  shapes_.values_ = IdMap<VarId, const Tensor*>(program.variables.size());
  shapes_.reached_ = IdMap<BlockId, bool>(program.blocks.size());
  std::vector<bool> seen(program.opTypes.size());
  std::size_t resultCount = 0;
  for (const Op& op : program.ops) {
    shapes_.firstResult_[op.id] = resultCount;
    resultCount += op.writes.size();
    if (seen[op.typeIndex]) continue;
    seen[op.typeIndex] = true;
    if (!isInCustomDialect(op.type)) {
      Handler& handler = handlers_[op.typeIndex];
      handler.control = findControl(op);
      if (handler.control == nullptr || op.is(Trait::Gradient))
        handler.family = findFamily(op, plainName(op));
    }
  }
  shapes_.results_.resize(resultCount);
  if (!seeksLargest) return;
  largest_.resize(resultCount);
  shapes_.runs_ = IdMap<BlockId, std::optional<std::int64_t>>(program.blocks.size(), 0);
  reserve_ = budget_;
  budget_ += kIterationSteps;
}

void Engine::run() {
  findInputs();
  bindParameters();
  if (followsPath() && bindings_.path->condition)
    assumed_ = impliedTruths(facts, bindings_.path->condition, bindings_.path->holds);
  runBlock(program.topBlock().id);
  for (const Block& block : program.blocks) {
    if (shapes_.reached_[block.id]) continue;
    for (const Op& op : block.ops) {
      for (std::size_t i = 0; i < op.writes.size(); ++i) {
        shapes_.results_[shapes_.firstResult_[op.id] + i] = startingValue(op.writes[i]);
      }
    }
  }
  for (std::size_t i = 0; i < program.variables.size(); ++i) valueOf(VarId(i));
  if (seeksLargest) settleAtBounds();
}

// NOLINTBEGIN(misc-no-recursion): mayEnter checks the depth.
void Engine::runBlock(BlockId block) {
  shapes_.reached_[block] = true;
  if (seeksLargest) countRun(block);
  ++depth_;
  for (const Op& op : program[block].ops) runOp(op);
  --depth_;
}

void Engine::runOp(const Op& op) {
  --budget_;
  std::fill_n(shapes_.results_.data() + shapes_.firstResult_[op.id], op.writes.size(), nullptr);
  const Handler& handler = handlers_[op.typeIndex];
  if (seeksLargest && op.is(Trait::Compares)) noteComparison(op);
  Cause cause = Cause::NoFunction;
  if (followsPath()) checkOperandsOnPath(op);
  try {
    if (handler.control != nullptr) {
      (this->*handler.control)(op);
    } else if (handler.family.infer != nullptr && !isToldWholeShape(program, op)) {
      Call call(*this, op, handler.family.takes);
      handler.family.infer(call);
    } else {
      runOtherBlocks(op);
    }
  } catch (const Abandoned& abandoned) {
    cause = abandoned.cause;
    chargeForException();
  }
  commitResults(op, cause);
}
// NOLINTEND(misc-no-recursion)

/// One takes as long as dozens of ops, which matters where loops repeat it without end.
void Engine::chargeForException() {
  constexpr std::int64_t kSteps = 32;
  if (loops_ > 1 || (seeksLargest && budget_ > reserve_ + kSteps)) budget_ -= kSteps;
}

void Engine::commitResults(const Op& op, Cause cause) {
  for (std::size_t i = 0; i < op.writes.size(); ++i) {
    const Tensor*& result = shapes_.results_[shapes_.firstResult_[op.id] + i];
    const VarId var = op.writes[i];
    if (result == nullptr) {
      Tensor fallback = declared(program[var].type, Origin(cause, op.id.index()), i);
      fallback.trusted = false;
      // A branch that is not taken leaves its outputs as they were.
      fallback.unwritten = cause == Cause::NoFunction && op.is(Trait::Branch) &&
                           onlyRunsItsBlocks(op) && !op.is(Trait::TakesYields);
      result = keep(fallback);
    }
    for (const auto& [truth, holds] : assumed_) {
      if (truth != var || !product(result->dims).is(1) || !result->ranked) continue;
      if (!result->values.empty() && result->values[0].known()) continue;
      result = keep(Call(*this, op).holding(*result, {holds ? 1 : 0}));
    }
    if (seeksLargest) noteLargest(op, i, result);
    if (var) assign(var, result);
  }
}

const Tensor& Engine::valueOf(VarId var) {
  const Tensor*& value = shapes_.values_[var];
  if (value == nullptr) value = startingValue(var);
  return limits_.empty() ? *value : *underLimits(value);
}

void Engine::assign(VarId var, const Tensor* value) {
  if (depth_ > 1) {
    if (program[var].persistable) valueOf(var);
    trail_.emplace_back(var, shapes_.values_[var]);
  }
  shapes_.values_[var] = value;
}

const Tensor* Engine::keep(const Tensor& tensor) {
  return arena().copy(std::span(&tensor, 1)).data();
}

void Engine::setResult(const Op& op, std::size_t position, const Tensor& result) {
  Tensor stored = result;
  stored.trusted = stored.trusted && doubt_ == 0;
  stored.unwritten = stored.unwritten && op.is(Trait::Glue);
  // PIR gives an absent result a number all the same.
  const VarKind kind = program[op.writes[position]].type.kind;
  if (kind == VarKind::Null) stored = {.kind = VarKind::Null};
  if (kind == VarKind::SparseCoo || kind == VarKind::SparseCsr) stored.kind = kind;
  shapes_.results_[shapes_.firstResult_[op.id] + position] = keep(stored);
}

Tensor Engine::listOf(std::span<const Tensor> members, bool trusted) {
  const auto stored = arena().copy(members);
  for (Tensor& member : stored) member.trusted = member.trusted && trusted;
  return {.kind = VarKind::Vector,
          .trusted = trusted,
          .memberCount = static_cast<std::uint32_t>(stored.size()),
          .firstMember = stored.data()};
}

bool Engine::mayGoThrough(const Op& op, const Tensor& list) {
  if (list.memberCount == 0 || !facts.get<BusyLists>().isInnerRead(op, list.var)) return true;
  memberBudget_ -= list.memberCount;
  return memberBudget_ >= 0;
}

void Engine::record(ShapeProblem problem) {
  if (doubt_ > 0 || faulty_[problem.op]) return;
  faulty_[problem.op] = true;
  if (problem.var && blamed_[problem.var]) return;
  blamed_[problem.var] = true;
  if (const auto [loop, number] = iteration_; number > 1) {
    problem.message +=
        number == 2 ? ", in the second iteration" : fmt::format(", in iteration {}", number);
    problem.message += fmt::format(" of {}", program[loop].type);
  }
  auto& problems = shapes_.problems_;
  // That the op also fixes a dimension no longer matters.
  if (!problems.empty() && problems.back().op == problem.op) problems.pop_back();
  problems.push_back(std::move(problem));
}

bool Engine::isFreeInputDim(const Op& op, Dim dim) const {
  return !dim.known() && dim.origin().cause() == Cause::Input && doubt_ + sizeGuards_ == 0 &&
         !faulty_[op.id] && !fixedInputDims_[dim.origin().place()];
}

void Engine::recordBaked(const Op& op, VarId operand, Dim dim, std::string message) {
  fixedInputDims_[dim.origin().place()] = true;
  auto& problems = shapes_.problems_;
  if (!problems.empty() && problems.back().op == op.id) return;
  problems.push_back(
      {ShapeProblem::Kind::Baked, op.id, operand, {}, std::move(message), shapes_.why(dim)});
}

}  // namespace proglint::shapes

namespace proglint {

Shapes::Shapes(Facts& facts, const ShapeBindings& bindings, Seek seek) {
  shapes::Engine(facts, bindings, seek, *this).run();
}

UnknownSize Shapes::why(shapes::Dim dim) const {
  const shapes::Origin origin = dim.origin();
  if (origin.cause() == shapes::Cause::Input) return inputDims_[origin.place()];
  const bool placed = origin.place() != shapes::Origin::kNowhere;
  return {.cause = origin.cause(), .op = placed ? OpId(origin.place()) : OpId()};
}

UnknownSize Shapes::why(const shapes::Tensor& tensor) const { return why(tensor.symbolicBytes()); }

}  // namespace proglint
