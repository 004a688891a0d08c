#include "analysis/memory/resident/predictor_run.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/memory/resident/kernels.h"
#include "analysis/memory/resident/predictor_start.h"
#include "ops/traits.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "semantics/interface.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

/// After so many iterations, malloc's heap has the shape that it keeps.
constexpr std::int64_t kIterationsPlayed = 8;
/// What grows in a loop outgrows the holes that it left: this much is enough for that.
constexpr std::int64_t kGrowthPerIteration = 8192;

using BufferId = Id<Buffer>;

class PredictorRun {
 public:
  PredictorRun(Facts& facts, const MemoryUsage& usage, PredictorMode mode)
      : facts_(facts),
        program_(facts.program),
        usage_(usage),
        shapes_(usage.largestShapes()),
        sizes_(bytesWithMembers(program_, shapes_)),
        kernels_(facts.get<PredictorKernels>()),
        storage_(facts.get<Storage>()),
        order_(facts.get<ExecutionOrder>()),
        oneDnn_(mode == PredictorMode::Default),
        frees_(formatRules(program_).predictorFrees),
        bufferOf_(program_.variables.size()),
        starting_(usage.aliveBytes.size()),
        ending_(usage.aliveBytes.size()),
        held_(usage.buffers.size(), Allocations::kNone),
        isPort_(usage.buffers.size()),
        channelsLast_(program_.variables.size()),
        hasRun_(program_.ops.size()),
        all_(startPredictor(facts, shapes_, mode)) {
    for (std::size_t i = 0; i < usage.buffers.size(); ++i) {
      bufferOf_[usage.tensors[i].var] = BufferId(i);
      starting_[usage.buffers[i].first].emplace_back(i);
      ending_[usage.buffers[i].last].emplace_back(i);
    }
  }

  Allocations play() && {
    feed();
    for (std::size_t step = 0; step < order_.ops().size(); ++step) {
      const Op& op = program_[order_.ops()[step]];
      runStep(step);
      if (!op.is(Trait::Loop) || op.block != program_.topBlock().id || !frees_) continue;
      playEarlierIterations(op);
    }
    return std::move(all_);
  }

 private:
  [[nodiscard]] BufferId bufferOf(VarId var) const { return bufferOf_[storage_.memory(var)]; }

  /// The predictor's handles hold the inputs and the outputs for the whole run.
  void feed() {
    const auto& interface = facts_.get<Interface>();
    for (const Port& port : interface.inputs) {
      const BufferId buffer = bufferOf(port.var);
      if (!buffer || isPort_[buffer]) continue;
      isPort_[buffer] = true;
      held_[buffer] = all_.allocate(usage_.buffers[buffer.index()].bytes, ResidentPart::Inputs);
    }
    for (const Port& port : interface.outputs) {
      // Advice sizes the model without an output by ending its buffer before the fetch.
      const BufferId buffer = bufferOf(port.var);
      if (buffer && usage_.buffers[buffer.index()].last >= order_.step(port.op))
        isPort_[buffer] = true;
    }
  }

  /// All but the last, which is played as any other steps are.
  void playEarlierIterations(const Op& loop) {
    const bool counted = usage_.bounds && !loop.subBlocks.empty();
    const auto runs = counted ? usage_.bounds->runs(loop.subBlocks.front()) : std::nullopt;
    const std::size_t first = order_.step(loop.id) + 1;
    for (iterationsLeft_ = std::min(runs.value_or(kIterationsPlayed), kIterationsPlayed) - 1;
         iterationsLeft_ > 0; --iterationsLeft_) {
      for (std::size_t step = first; step <= order_.lastStep(loop.id); ++step) runStep(step, first);
    }
    iterationsLeft_ = 0;
  }

  [[nodiscard]] std::int64_t bytesNow(BufferId buffer) const {
    const std::int64_t bytes = usage_.buffers[buffer.index()].bytes;
    if (!usage_.tensors[buffer.index()].bounded) return bytes;
    return std::max<std::int64_t>(0, bytes - iterationsLeft_ * kGrowthPerIteration);
  }

  /// Leaves alone the buffers that were there before the step `since`.
  void runStep(std::size_t step, std::size_t since = 0) {
    const Op& op = program_[order_.ops()[step]];
    all_.running = op.id;
    takeOverOperand(op, step);
    std::vector<std::size_t> temporaries;
    if (oneDnn_) changeLayouts(op, temporaries);
    for (const BufferId buffer : starting_[step]) {
      if (held_[buffer] != Allocations::kNone) continue;
      held_[buffer] = all_.allocate(bytesNow(buffer), ResidentPart::Tensors);
    }
    const KernelMemory& kernel = kernels_.of(op);
    if (shapes_.reaches(op.block) && !(oneDnn_ && kernel.runsInOneDnn()))
      temporaries.push_back(
          all_.allocate(workspaceBytes(op, kernel, shapes_, sizes_), ResidentPart::Workspace));
    for (const std::size_t temporary : temporaries) all_.release(temporary);
    hasRun_[op.id] = true;
    for (const BufferId buffer : ending_[step]) {
      if (frees_ && !isPort_[buffer] && usage_.buffers[buffer.index()].first >= since)
        all_.release(std::exchange(held_[buffer], Allocations::kNone));
    }
  }

  /// A fused op, or one that runs in place, gives its result the memory of an operand.
  void takeOverOperand(const Op& op, std::size_t step) {
    VarId source = oneDnn_ ? kernels_.fusedOperand(op) : VarId();
    if (!source && !(oneDnn_ && kernels_.of(op).runsInOneDnn()))
      source = kernels_.inPlaceOperand(op);
    const BufferId from = bufferOf(source);
    const BufferId to = bufferOf(mainResult(op));
    if (!from || !to || isPort_[from] || held_[to] != Allocations::kNone) return;
    const Buffer& given = usage_.buffers[from.index()];
    const Buffer& wanted = usage_.buffers[to.index()];
    if (given.last == step && wanted.first == step && given.bytes == wanted.bytes)
      std::swap(held_[from], held_[to]);
  }

  void changeLayouts(const Op& op, std::vector<std::size_t>& temporaries) {
    if (op.is(Trait::NoInstruction)) {
      const bool any = std::ranges::any_of(op.reads, [&](VarId var) { return channelsLast_[var]; });
      for (const VarId var : op.writes) channelsLast_[var] = any;
      return;
    }
    if (!shapes_.reaches(op.block) || !op.subBlocks.empty()) return;
    const KernelMemory& kernel = kernels_.of(op);
    const bool chooses = kernel.has(Habit::ChoosesLayout);
    bool givesChannelsLast = chooses && wantsChannelsLast(op, shapes_);
    if (!hasRun_[op.id]) {
      if (kernels_.reordersWeights(op))
        all_.allocate(sizes_[weightOperand(op)], ResidentPart::Reordered);
      if (chooses && channelsLast_[dataOperand(op)] != givesChannelsLast)
        all_.allocate(sizes_[dataOperand(op)], ResidentPart::Reordered);
    }
    for (const VarId var : op.reads) {
      if (!channelsLast_[var]) continue;
      givesChannelsLast = givesChannelsLast || kernel.has(Habit::KeepsLayout);
      if (!kernel.runsInOneDnn())
        temporaries.push_back(all_.allocate(sizes_[var], ResidentPart::Reordered));
    }
    if (const VarId result = mainResult(op)) channelsLast_[result] = givesChannelsLast;
  }

  Facts& facts_;
  const Program& program_;
  const MemoryUsage& usage_;
  const Shapes& shapes_;
  const IdMap<VarId, std::int64_t> sizes_;
  const PredictorKernels& kernels_;
  const Storage& storage_;
  const ExecutionOrder& order_;
  const bool oneDnn_;
  const bool frees_;
  IdMap<VarId, BufferId> bufferOf_;
  /// By step.
  std::vector<std::vector<BufferId>> starting_;
  std::vector<std::vector<BufferId>> ending_;
  /// The request that each buffer's memory comes from.
  IdMap<BufferId, std::size_t> held_;
  IdMap<BufferId, bool> isPort_;
  IdMap<VarId, bool> channelsLast_;
  IdMap<OpId, bool> hasRun_;
  std::int64_t iterationsLeft_ = 0;
  Allocations all_;
};

}  // namespace

Allocations predictorAllocations(Facts& facts, const MemoryUsage& usage, PredictorMode mode) {
  return PredictorRun(facts, usage, mode).play();
}

}  // namespace proglint
