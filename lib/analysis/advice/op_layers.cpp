#include "analysis/advice/op_layers.h"

#include <cstdint>
#include <tuple>

#include "ops/traits.h"
#include "semantics/execution_order.h"
#include "semantics/layers.h"
#include "semantics/parameters.h"

namespace proglint {
namespace {

/// What a variable says about the layer of an op that reads it.
struct LayerClue {
  std::string_view layer;
  bool isParameter = false;
  bool isForward = false;
  std::uint32_t step = 0;

  /// A gradient op belongs with the forward values that it reads, not with the gradient.
  [[nodiscard]] auto weightFor(const Op& reader) const {
    return std::tuple(!layer.empty(), isParameter, isForward && reader.is(Trait::Gradient), step);
  }
};

}  // namespace

OpLayers::OpLayers(Facts& facts) : layers_(facts.program.ops.size()) {
  const Program& program = facts.program;
  const auto& order = facts.get<ExecutionOrder>();
  const auto& parameters = facts.get<Parameters>();
  IdMap<VarId, LayerClue> clues(program.variables.size());
  bool isForward = true;
  for (const OpId id : order.ops()) {
    const Op& op = program[id];
    isForward = isForward && !op.is(Trait::Gradient);
    const std::string_view own = layerOf(op);
    LayerClue best;
    for (const VarId var : op.reads) {
      const std::string_view name = program[var].displayName();
      if (clues[var].layer.empty() && program[var].persistable && parameters.find(name) != nullptr)
        clues[var] = {own.empty() ? name.substr(0, name.rfind('.')) : own, true, isForward};
      if (clues[var].weightFor(op) > best.weightFor(op)) best = clues[var];
    }
    layers_[id] = own.empty() ? Layer{best.layer, !best.isParameter && !best.layer.empty()}
                              : Layer{own, false};
    for (const VarId var : op.writes) {
      if (var && !program[var].persistable)
        clues[var] = {layers_[id].name, false, isForward, order.step(id)};
    }
  }
}

}  // namespace proglint
