#include "analysis/sizes/layer_costs.h"

#include <map>

#include "analysis/sizes/flops.h"
#include "semantics/layers.h"
#include "semantics/parameters.h"
#include "support/checked.h"

namespace proglint {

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
    LayerCost cost{.layer = std::string(layerOf(op)), .flops = flopsOf(facts, shapes, op)};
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
