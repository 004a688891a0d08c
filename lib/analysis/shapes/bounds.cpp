// Sizes that depend on the data, and what the Engine does besides when it seeks their bounds.

#include <algorithm>
#include <limits>

#include "analysis/shapes/engine.h"
#include "ops/traits.h"
#include "semantics/operands.h"
#include "support/checked.h"

namespace proglint::shapes {
namespace {

constexpr std::int64_t kNoBound = std::numeric_limits<std::int64_t>::max();

std::int64_t boundOfBoth(std::int64_t first, std::int64_t second) {
  return first < 0 || second < 0 ? -1 : std::max(first, second);
}

/// With those of a list's members.
// NOLINTNEXTLINE(misc-no-recursion): the members of a list have none of their own.
std::int64_t mostBytes(const Tensor& tensor) {
  if (tensor.kind == VarKind::Vector) {
    std::int64_t bytes = 0;
    for (const Tensor& member : tensor.members()) bytes = saturatingAdd(bytes, mostBytes(member));
    return bytes;
  }
  if (const auto bytes = tensor.bytes()) return *bytes;
  const bool isArray = tensor.kind == VarKind::TensorArray;
  if (!tensor.ranked || tensor.dataType == DataType::Unknown || (isArray && tensor.values.empty()))
    return kNoBound;
  // A product of the dims themselves could outgrow what an Origin holds.
  std::optional<std::int64_t> bytes = elementBytes(tensor.dataType);
  const auto multiply = [&](Dim dim) {
    const auto most = dim.most();
    bytes = bytes && most ? checkedMultiply(*bytes, *most) : std::nullopt;
  };
  std::ranges::for_each(tensor.dims, multiply);
  if (isArray) multiply(tensor.values.front());
  return bytes.value_or(kNoBound);
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): the members of a list have none of their own.
std::int64_t mostElementOf(const Tensor& tensor) {
  const bool isArray = tensor.kind == VarKind::TensorArray;
  if (isArray && !tensor.values.empty() && tensor.values.front().is(0)) return 0;
  if (tensor.kind != VarKind::Vector && (isArray || tensor.values.empty()))
    return tensor.mostElement;
  std::int64_t most = 0;
  for (const Tensor& member : tensor.members()) most = boundOfBoth(most, mostElementOf(member));
  for (const Dim value : tensor.values)
    most = boundOfBoth(most, value.neverNegative() ? value.most().value_or(-1) : -1);
  return most;
}

Dim Call::dataDependent() {
  return Dim::unknown(Origin(Cause::Data, op.id.index()), engine_.iterationSalt() + ++unknowns_);
}

Dim Call::dataDependent(Dim most) {
  if (!engine_.seeksLargest) return dataDependent();
  // Without a bound, the reason is that of `most`.
  if (!most.most()) return Dim::unknown(most.origin(), engine_.iterationSalt() + ++unknowns_);
  // Two unknowns that compare equal must have one bound.
  return limited(derived('^', dataDependent(), most.most().value_or(0)), most);
}

Dim Call::limited(Dim dim, Dim most) const {
  const auto limit = engine_.seeksLargest ? most.most() : std::nullopt;
  return limit ? dim.within(*limit) : dim;
}

std::int64_t Call::mostElement(Key slot) {
  return engine_.seeksLargest ? mostElementOf(read(in(slot).var)) : -1;
}

Tensor Call::countingTo(Tensor tensor, Dim most) const {
  if (engine_.seeksLargest) tensor.mostElement = most.most().value_or(-1);
  return tensor;
}

void Engine::boundContents(Call& call, Tensor& result, bool isFirstResult) {
  const bool isArray = result.kind == VarKind::TensorArray;
  if (isFloatingPoint(result.dataType) || (result.kind != VarKind::DenseTensor && !isArray)) return;
  if (call.op.is(Trait::PicksElements) && isFirstResult) {
    std::optional<std::int64_t> most;
    const auto include = [&](VarId var) {
      most = boundOfBoth(most.value_or(0), mostElementOf(valueOf(var)));
    };
    for (const std::string_view name : {"X", "Input", "Array"}) {
      if (const Slot* slot = findSlotInEitherFormat(call.op.inputs, name))
        std::ranges::for_each(slot->vars, include);
    }
    // A ProgramDesc names the array that it adds to only as an output.
    if (isArray && call.format.declaresVariables) include(call.op.writes.front());
    result.mostElement = most.value_or(-1);
  }
  if (result.dataType == DataType::Bool) result.mostElement = 1;
  const Dim count = product(result.dims);
  if (isArray || !result.ranked || !result.values.empty() || !count.below(kMaxValues + 1)) return;
  const auto values = arena().make<Dim>(count.value());
  for (Dim& value : values)
    value = result.mostElement < 0 ? call.dataDependent() : call.dataDependent(result.mostElement);
  result.values = values;
}

Dim Engine::asDimension(Dim dim) const {
  if (dim.most()) return dim.withBound(dim.most(), false);
  return dim.origin().cause() == Cause::Data ? dim.withBound(facts.options.maxDim, false) : dim;
}

void Engine::countRun(BlockId block) {
  auto& runs = shapes_.runs_[block];
  runs = runs && uncounted_ == 0 ? std::optional(*runs + 1) : std::nullopt;
}

void Engine::noteComparison(const Op& op) {
  const auto isFollowed = [&](VarId var) {
    const Tensor& value = valueOf(var);
    return value.reals.size() == 1 || (value.values.size() == 1 && value.values[0].most());
  };
  if (std::ranges::all_of(op.reads, isFollowed)) ++comparisons_;
}

void Engine::noteLargest(const Op& op, std::size_t position, const Tensor* value) {
  const Tensor*& largest = largest_[shapes_.firstResult_[op.id] + position];
  if (largest == nullptr || mostBytes(*value) > mostBytes(*largest)) largest = value;
}

const Tensor* Engine::underLimits(const Tensor* value) {
  const auto tightened = [&](DimSpan dims) {
    for (const Dim limit : limits_) {
      const auto found = std::ranges::find(dims, limit);
      if (found == dims.end() || found->most() <= limit.most()) continue;
      const auto copy = arena().copy(dims);
      std::ranges::replace(copy, limit, limit);
      dims = copy;
    }
    return dims;
  };
  Tensor limited = *value;
  limited.dims = tightened(value->dims);
  limited.values = tightened(value->values);
  const bool same =
      limited.dims.data() == value->dims.data() && limited.values.data() == value->values.data();
  return same ? value : keep(limited);
}

// NOLINTNEXTLINE(misc-no-recursion): the members of a list have none of their own.
const Tensor* Engine::atItsBounds(const Tensor* value) {
  const auto settled = [&](DimSpan dims) -> DimSpan {
    const auto copy = arena().copy(dims);
    for (Dim& dim : copy) {
      if (const auto most = dim.most()) dim = *most;
    }
    return copy;
  };
  Tensor tensor = *value;
  tensor.dims = settled(value->dims);
  if (tensor.kind == VarKind::TensorArray) tensor.values = settled(value->values);
  const auto members = arena().copy(value->members());
  for (Tensor& member : members) member = *atItsBounds(&member);
  tensor.firstMember = members.data();
  return keep(tensor);
}

void Engine::settleAtBounds() {
  for (std::size_t i = 0; i < largest_.size(); ++i)
    shapes_.results_[i] = atItsBounds(largest_[i] != nullptr ? largest_[i] : shapes_.results_[i]);
  for (const Variable& var : program.variables)
    shapes_.values_[var.id] = atItsBounds(shapes_.values_[var.id]);
}

}  // namespace proglint::shapes
