#include "analysis/shapes/functions/loop_trend.h"

#include <algorithm>
#include <optional>

#include "ops/traits.h"
#include "semantics/operands.h"
#include "support/contains.h"

namespace proglint::shapes {
namespace {

std::optional<double> onlyNumberOf(const Tensor& tensor) {
  if (tensor.reals.size() == 1) return tensor.reals[0];
  if (tensor.values.size() != 1 || !tensor.values[0].known()) return std::nullopt;
  return static_cast<double>(tensor.values[0].value());
}

}  // namespace

LoopTrend::LoopTrend(const Program& program, const Loop& loop) {
  // With few variables, no change can be on its way for longer than a loop is observed.
  constexpr std::size_t kMostSources = 12;
  std::vector<VarId> sources{loop.nextCondition};
  const auto add = [&](VarId var) {
    if (var && !contains(sources, var)) sources.push_back(var);
  };
  for (std::size_t i = 0; i < sources.size() && simple_; ++i) {
    for (std::size_t k = 0; k < loop.next.size(); ++k) {
      if (loop.body->arguments[k] == sources[i]) add(loop.next[k]);
    }
    for (const Op& op : loop.body->ops) {
      if (!simple_ || !contains(op.writes, sources[i])) continue;
      simple_ = follow(program, op) && op.reads.size() <= kMostSources;
      if (simple_) std::ranges::for_each(op.reads, add);
    }
    simple_ = simple_ && sources.size() <= kMostSources;
  }
}

bool LoopTrend::follow(const Program& program, const Op& op) {
  const bool givesTruth = program[op.writes.front()].type.dataType == DataType::Bool;
  if (isOneOf(op.name, {"assign", "fill_constant", "full"})) return true;
  if (op.is(Trait::Addition, Trait::Subtraction) ||
      isOneOf(op.name, {"scale", "increment", "cast"}))
    return !givesTruth;
  const bool compares = op.is(Trait::Compares) || op.name == "logical_and";
  if (!compares || !operand(op, "X") || !operand(op, "Y") || comparison_ != nullptr) return false;
  comparison_ = &op;
  return true;
}

void LoopTrend::observe(const std::function<const Tensor&(VarId)>& valueOf) {
  if (!simple_ || comparison_ == nullptr) return;
  const auto x = onlyNumberOf(valueOf(operand(*comparison_, "X")));
  const auto y = onlyNumberOf(valueOf(operand(*comparison_, "Y")));
  simple_ = x && y;
  if (x && y) operands_.push_back({*x, *y});
}

bool LoopTrend::neverEnds() const {
  if (!simple_ || comparison_ == nullptr) return simple_;
  // The counters may also go back and forth.
  if (std::equal(operands_.begin() + 3, operands_.end(), operands_.begin() + 1)) return true;
  const auto stepOf = [&](std::size_t side, std::size_t from) {
    return operands_[from + 1][side] - operands_[from][side];
  };
  for (std::size_t i = 2; i + 1 < operands_.size(); ++i) {
    if (stepOf(0, i) != stepOf(0, 1) || stepOf(1, i) != stepOf(1, 1)) return false;
  }
  const auto [x, y] = operands_[1];
  const double closing = stepOf(0, 1) - stepOf(1, 1);
  const std::string_view name = comparison_->name;
  if (name == "logical_and") return x * stepOf(0, 1) >= 0 && y * stepOf(1, 1) >= 0;
  if (name.starts_with("less")) return closing <= 0;
  if (name.starts_with("greater")) return closing >= 0;
  return name == "not_equal" ? (x - y) * closing >= 0 : closing == 0;
}

}  // namespace proglint::shapes
