#include "analysis/sizes/layer_costs.h"

#include <map>

#include "ops/traits.h"
#include "semantics/layers.h"
#include "semantics/operands.h"
#include "semantics/parameters.h"
#include "support/checked.h"

namespace proglint {
namespace {

using shapes::Dim;
using shapes::Tensor;

const Tensor* operandAmong(const Shapes& shapes, const Op& op, std::string_view first,
                           std::string_view second) {
  const VarId var = operand(op, first) ? operand(op, first) : operand(op, second);
  return var && shapes.of(var).ranked && shapes.of(var).rank() > 0 ? &shapes.of(var) : nullptr;
}

/// The length of the sums in a plain matrix product; nothing for an op that has them inside.
std::optional<Dim> innerSize(const Shapes& shapes, const Op& op) {
  const Tensor* y = operandAmong(shapes, op, "Y", "W");
  if (y == nullptr) return std::nullopt;
  if (y->rank() == 1) return y->dims.front();
  const bool transposed = op.flag("trans_y") || op.flag("transpose_y") || op.flag("transpose_Y");
  return y->dims[y->rank() - (transposed ? 1 : 2)];
}

}  // namespace

std::optional<std::int64_t> flopsOf(const Shapes& shapes, const Op& op) {
  if (!op.is(Trait::Convolution, Trait::TransposedConvolution, Trait::MatrixProduct) ||
      op.is(Trait::Gradient))
    return 0;
  if (!shapes.reaches(op.block)) return 0;
  if (op.block.index() != 0 || op.writes.empty() || !op.writes.front()) return std::nullopt;
  // A transposed convolution applies its filter once for each element of its input.
  const Tensor* positions = op.is(Trait::TransposedConvolution)
                                ? operandAmong(shapes, op, "Input", "X")
                                : &shapes.result(op, 0);
  std::optional<Dim> terms;
  if (op.is(Trait::MatrixProduct)) {
    terms = innerSize(shapes, op);
  } else if (const Tensor* filter = operandAmong(shapes, op, "Filter", "Filter")) {
    terms = shapes::product(filter->dims.subspan(1));
  }
  if (positions == nullptr || !positions->ranked || !terms) return std::nullopt;
  const Dim flops = shapes::product(positions->dims) * *terms * 2;
  return flops.known() ? std::optional(flops.value()) : std::nullopt;
}

void LayerCost::add(const LayerCost& other) {
  parameters = saturatingAdd(parameters, other.parameters);
  flops = flops && other.flops ? checkedAdd(*flops, *other.flops) : std::nullopt;
}

std::vector<LayerCost> layerCosts(Facts& facts, const Shapes& shapes) {
  const Program& program = facts.program;
  std::vector<LayerCost> layers;
  std::map<std::string, std::size_t> places;
  IdMap<VarId, bool> isCounted(program.variables.size());
  for (const Op& op : program.ops) {
    LayerCost cost{.layer = std::string(layerOf(op)), .flops = flopsOf(shapes, op)};
    for (const VarId var : op.reads) {
      const Parameter* parameter = program[var].persistable
                                       ? facts.get<Parameters>().find(program[var].displayName())
                                       : nullptr;
      if (parameter == nullptr || isCounted[parameter->var]) continue;
      isCounted[parameter->var] = true;
      cost.add({.parameters = elementCount(program[parameter->var].type.dims).value_or(0)});
      if (cost.layer.empty()) cost.layer = parameter->name.substr(0, parameter->name.rfind('.'));
    }
    if (cost.parameters == 0 && cost.flops == 0) continue;
    const auto [place, isNew] = places.try_emplace(cost.layer, layers.size());
    if (isNew) layers.push_back({cost.layer});
    layers[place->second].add(cost);
  }
  return layers;
}

}  // namespace proglint
