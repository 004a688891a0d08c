#include "analysis/sizes/faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/operands.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// A tensor holds both ends. They are reals, so that sizes of any magnitude cannot overflow.
struct ValueRange {
  double least = 0;
  double most = 0;

  [[nodiscard]] bool isOneValue() const { return least == most; }
};

/// Follows the ways in which exports number positions: a range, or a running sum of ones.
class RangeTracer {
 public:
  RangeTracer(Facts& facts, const Shapes& shapes)
      : program_(facts.program), uses_(facts.get<DefUse>()), shapes_(shapes) {}

  // NOLINTBEGIN(misc-no-recursion): stepsLeft_ bounds the depth.
  std::optional<ValueRange> of(VarId var) {
    const OpId writer = var ? uses_.soleWriter(var) : OpId();
    if (!writer || program_[var].persistable || --stepsLeft_ < 0) return std::nullopt;
    const shapes::Tensor& tensor = shapes_.of(var);
    if (!tensor.trusted || tensor.dataType == DataType::Bool ||
        contains(tensor.dims, shapes::Dim(0)))
      return std::nullopt;
    if (tensor.values.size() == 1 && tensor.values.front().known())
      return only(static_cast<double>(tensor.values.front().value()));
    if (tensor.reals.size() == 1) return only(tensor.reals.front());
    const Op& op = program_[writer];
    if (op.is(Trait::KeepsElements)) return of(operand(op, "X"));
    if (op.is(Trait::FillsWithValue)) return filled(op);
    if (op.is(Trait::CountsUp)) return counted(op, tensor);
    if (op.is(Trait::RunningSum)) return summed(op, tensor);
    return op.is(Trait::Addition, Trait::Subtraction) ? shifted(op) : std::nullopt;
  }

 private:
  static ValueRange only(double value) { return {value, value}; }

  std::optional<double> constant(VarId var) {
    const auto range = of(var);
    return range && range->isOneValue() ? std::optional(range->least) : std::nullopt;
  }

  std::optional<ValueRange> filled(const Op& op) {
    for (const std::string_view slot : {"ValueTensor", "Value"}) {
      if (const VarId value = operand(op, slot)) return of(value);
    }
    const auto value = op.real("value");
    return value ? std::optional(only(*value)) : std::nullopt;
  }

  std::optional<ValueRange> counted(const Op& op, const shapes::Tensor& result) {
    const auto start = constant(operand(op, "Start"));
    const auto step = constant(operand(op, "Step"));
    if (!start || !step || result.rank() != 1 || !result.dims.front().known()) return std::nullopt;
    const double last = *start + *step * static_cast<double>(result.dims.front().value() - 1);
    return ValueRange{std::min(*start, last), std::max(*start, last)};
  }

  std::optional<ValueRange> summed(const Op& op, const shapes::Tensor& result) {
    const auto term = constant(operand(op, "X"));
    const VarId axisOperand = operand(op, "Axis");
    const auto axis = axisOperand
                          ? constant(axisOperand)
                          : std::optional(static_cast<double>(op.integer("axis").value_or(-1)));
    const auto rank = static_cast<double>(result.rank());
    const bool hasAxis = axis && *axis >= -rank && *axis < rank;
    if (!term || !hasAxis || *term < 0 || op.flag("exclusive")) return std::nullopt;
    const shapes::Dim length =
        result.dims[static_cast<std::size_t>(*axis < 0 ? *axis + rank : *axis)];
    if (!length.known()) return std::nullopt;
    return ValueRange{*term, *term * static_cast<double>(length.value())};
  }

  std::optional<ValueRange> shifted(const Op& op) {
    const auto x = of(operand(op, "X"));
    const auto y = x ? of(operand(op, "Y")) : std::nullopt;
    if (!y || (!x->isOneValue() && !y->isOneValue())) return std::nullopt;
    if (op.is(Trait::Addition)) return ValueRange{x->least + y->least, x->most + y->most};
    return ValueRange{x->least - y->most, x->most - y->least};
  }
  // NOLINTEND(misc-no-recursion)

  const Program& program_;
  const DefUse& uses_;
  const Shapes& shapes_;
  int stepsLeft_ = 40;
};

std::optional<ShapeProblem> lookupPastTable(Facts& facts, const Shapes& shapes, const Op& op) {
  const VarId table = operand(op, "W") ? operand(op, "W") : operand(op, "Weight");
  const VarId ids = operand(op, "Ids") ? operand(op, "Ids") : operand(op, "X");
  if (!table || !ids) return std::nullopt;
  const shapes::Tensor& rows = shapes.of(table);
  if (!rows.trusted || rows.kind != VarKind::DenseTensor || rows.rank() != 2 ||
      !rows.dims.front().known())
    return std::nullopt;
  const auto range = RangeTracer(facts, shapes).of(ids);
  if (!range || !(range->most >= static_cast<double>(rows.dims.front().value())))
    return std::nullopt;
  return ShapeProblem{
      .op = op.id,
      .var = table,
      .message =
          fmt::format("{} looks up positions up to {:.0f}, and `{}` has only {} rows", op.type,
                      range->most, facts.program[table].displayName(), rows.dims.front().value())};
}

}  // namespace

std::optional<ShapeProblem> firstFault(Facts& facts, const Shapes& shapes) {
  for (const ShapeProblem& problem : shapes.problems()) {
    // An attribute can be wrong for one size alone, as an order of axes is after a failed squeeze.
    if (problem.kind == ShapeProblem::Kind::Shape ||
        (problem.kind == ShapeProblem::Kind::Attribute &&
         std::ranges::count(facts.get<Shapes>().problems(), problem.op, &ShapeProblem::op) == 0))
      return problem;
  }
  if (!facts.program.has(Trait::EmbeddingLookup)) return std::nullopt;
  for (const Op& op : facts.program.topBlock().ops) {
    if (!op.is(Trait::EmbeddingLookup)) continue;
    if (auto problem = lookupPastTable(facts, shapes, op)) return problem;
  }
  return std::nullopt;
}

std::optional<ShapeProblem> faultAt(Facts& facts, const ShapeBindings& bindings) {
  return firstFault(facts, Shapes(facts, bindings));
}

}  // namespace proglint
