#include "analysis/weights/initial_values.h"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <utility>

#include "analysis/flow/liveness.h"
#include "load/weights/values.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/operands.h"

namespace proglint {
namespace {

using Layer = InitialValues::Layer;

bool hasWeight(const Op& op) {
  return op.is(Trait::Convolution, Trait::TransposedConvolution, Trait::MatrixProduct);
}

/// The layers of one kind, and those of them that are at their start.
struct Census {
  std::size_t count = 0;
  std::vector<Layer> initial;

  [[nodiscard]] bool allInitial() const { return initial.size() == count; }
};

class InitialValueFinder {
 public:
  explicit InitialValueFinder(Facts& facts)
      : facts_(facts),
        program_(facts.program),
        weights_(facts.get<Weights>()),
        uses_(facts.get<DefUse>()) {}

  template <class LayerAt>
  Census count(LayerAt layerAt) {
    Census census;
    for (const Op& op : program_.ops) {
      const std::optional<Layer> layer = layerAt(op);
      if (!layer || !facts_.get<Liveness>().isLive(op.id)) continue;
      ++census.count;
      if (layer->parameter != nullptr) census.initial.push_back(*layer);
    }
    return census;
  }

  // These two give nothing for another op, and a layer with no parameter if that is trained.

  std::optional<Layer> norm(const Op& op, Trait kind) {
    constexpr std::array<std::pair<std::string_view, double>, 4> kStarts{
        {{"Mean", 0}, {"Variance", 1}, {"Scale", 1}, {"Bias", 0}}};
    if (!op.is(kind) || op.is(Trait::Gradient)) return std::nullopt;
    std::optional<Layer> layer;
    for (const auto& [slot, start] : kStarts) {
      const StoredParameter* one = stored(operand(op, slot));
      if (one == nullptr) continue;
      if (!holdsOnly(*one, start)) return Layer{op.id};
      layer = {op.id, one};
    }
    // With no scale and no bias, it has nothing to learn.
    return stored(operand(op, "Scale")) != nullptr ? layer : std::nullopt;
  }

  std::optional<Layer> bias(const Op& op) {
    if (!op.is(Trait::Addition)) return std::nullopt;
    const OpId before = uses_.soleWriter(operand(op, "X"));
    if (!before || !hasWeight(program_[before])) return std::nullopt;
    VarId var = operand(op, "Y");
    // PIR reshapes the bias of a convolution.
    if (const OpId writer = uses_.soleWriter(var); writer && program_[writer].is(Trait::Reshapes))
      var = operand(program_[writer], "X");
    const StoredParameter* one = stored(var);
    if (one == nullptr || one->record.dims.size() != 1) return std::nullopt;
    return Layer{op.id, holdsOnly(*one, 0) ? one : nullptr};
  }

  /// The ops whose results reach a layer with weights, or a norm.
  [[nodiscard]] IdMap<OpId, bool> innerOps() const {
    IdMap<OpId, bool> inner(program_.ops.size());
    IdMap<VarId, bool> feedsLayer(program_.variables.size());
    for (const Op& op : std::views::reverse(program_.ops)) {
      inner[op.id] =
          op.block.index() != 0 ||
          std::ranges::any_of(op.writes, [&](VarId var) -> bool { return var && feedsLayer[var]; });
      const bool isLayer = op.is(Trait::BatchNorm, Trait::SampleNorm) ||
                           (hasWeight(op) && std::ranges::any_of(op.reads, [&](VarId var) {
                              return program_[var].isParameter || stored(var) != nullptr;
                            }));
      if (!inner[op.id] && !isLayer) continue;
      for (const VarId var : op.reads) feedsLayer[var] = true;
    }
    return inner;
  }

 private:
  [[nodiscard]] const StoredParameter* stored(VarId var) const {
    if (!var || !program_[var].persistable) return nullptr;
    const std::string_view name = program_[var].displayName();
    const auto found = std::ranges::lower_bound(
        weights_.stored, name, {}, [](const StoredParameter& one) { return one.parameter.name; });
    const bool isThere = found != weights_.stored.end() && found->parameter.name == name;
    return isThere && isFloatingPoint(found->record.dataType) &&
                   found->record.end > found->record.dataBegin
               ? &*found
               : nullptr;
  }

  bool holdsOnly(const StoredParameter& one, double value) {
    if (!reader_ || !weights_.isCombined()) reader_.emplace(weights_.fileOf(one), weights_.archive);
    const WeightsRecord& record = one.record;
    const auto width = static_cast<std::size_t>(elementBytes(record.dataType));
    for (std::int64_t at = record.dataBegin; at < record.end; at += WeightsReader::kPieceBytes) {
      const std::string_view data = reader_->piece(at, record.end);
      for (std::size_t index = 0; index < data.size() / width; ++index) {
        if (floatAt(record.dataType, data, index) != value) return false;
      }
    }
    return true;
  }

  Facts& facts_;
  const Program& program_;
  const Weights& weights_;
  const DefUse& uses_;
  std::optional<WeightsReader> reader_;
};

}  // namespace

InitialValues::InitialValues(Facts& facts) {
  InitialValueFinder finder(facts);
  const Census batchNorms =
      finder.count([&](const Op& op) { return finder.norm(op, Trait::BatchNorm); });
  const Census sampleNorms =
      finder.count([&](const Op& op) { return finder.norm(op, Trait::SampleNorm); });
  const Census biases = finder.count([&](const Op& op) { return finder.bias(op); });
  // Some layers start their biases at random or at a prior, so batch norms outweigh them.
  const bool showsStart =
      batchNorms.count > 0 || (biases.allInitial() && biases.count + sampleNorms.count > 1);
  everywhere = showsStart && batchNorms.allInitial() && sampleNorms.allInitial();
  layers = batchNorms.initial;
  if (everywhere) {
    layers.insert(layers.end(), sampleNorms.initial.begin(), sampleNorms.initial.end());
    layers.insert(layers.end(), biases.initial.begin(), biases.initial.end());
  }
  const bool othersAreTrained =
      sampleNorms.initial.empty() &&
      batchNorms.count + sampleNorms.count + biases.count > biases.initial.size();
  if (!layers.empty() || biases.initial.empty() || !othersAreTrained) return;
  // Converters give a bias of zeros to any layer that had none, so an inner one voids the evidence.
  const auto inner = finder.innerOps();
  if (std::ranges::none_of(biases.initial,
                           [&](const Layer& layer) -> bool { return inner[layer.op]; }))
    layers = biases.initial;
}

}  // namespace proglint
