#include "analysis/memory/resident/allocations.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "analysis/memory/resident/kernels.h"
#include "ops/traits.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "semantics/interface.h"
#include "semantics/parameters.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

constexpr std::int64_t kKiB = 1024;
constexpr std::int64_t kMiB = kKiB * kKiB;

// Paddle's own needs, as measured on models whose tensors are too small to count.
constexpr std::int64_t kPlainCodeBytes = 14 * kMiB;
constexpr std::int64_t kOneDnnCodeBytes = 19 * kMiB;
constexpr std::int64_t kBytesPerPirOp = 6 * kKiB;
/// PIR's executor lists, for each of a block's ops, all those before it and after it.
constexpr std::int64_t kBytesPerPairOfOps = 24;
/// A ProgramDesc is copied many times over while it is loaded. Half of the copies stay.
constexpr std::int64_t kCopiesOfProgramDesc = 36;
constexpr std::int64_t kBytesPerDescOp = 52 * kKiB;

/// After so many iterations, malloc's heap has the shape that it keeps.
constexpr int kIterationsPlayed = 3;

constexpr std::size_t kNoRequest = std::numeric_limits<std::size_t>::max();
using BufferId = Id<Buffer>;
using Kind = Allocations::Request::Kind;

class PredictorRun {
 public:
  PredictorRun(Facts& facts, const MemoryUsage& usage, PredictorMode mode)
      : facts_(facts),
        program_(facts.program),
        usage_(usage),
        shapes_(usage.largestShapes()),
        kernels_(facts.get<PredictorKernels>()),
        storage_(facts.get<Storage>()),
        order_(facts.get<ExecutionOrder>()),
        oneDnn_(mode == PredictorMode::Default),
        frees_(formatRules(program_).predictorFrees),
        bufferOf_(program_.variables.size()),
        starting_(usage.aliveBytes.size()),
        ending_(usage.aliveBytes.size()),
        held_(usage.buffers.size(), kNoRequest),
        isPort_(usage.buffers.size()),
        channelsLast_(program_.variables.size()),
        hasRun_(program_.ops.size()) {
    for (std::size_t i = 0; i < usage.buffers.size(); ++i) {
      bufferOf_[usage.tensors[i].var] = BufferId(i);
      starting_[usage.buffers[i].first].emplace_back(i);
      ending_[usage.buffers[i].last].emplace_back(i);
    }
  }

  Allocations play() && {
    loadProgram();
    loadWeights();
    feed();
    if (frees_) orderOps();
    for (std::size_t step = 0; step < order_.ops().size(); ++step) {
      const Op& op = program_[order_.ops()[step]];
      runStep(step);
      if (!op.is(Trait::Loop) || op.block != program_.topBlock().id || !frees_) continue;
      for (int again = 1; again < kIterationsPlayed; ++again) replayBody(op);
    }
    return std::move(all_);
  }

 private:
  std::size_t allocate(std::int64_t bytes, ResidentPart part) {
    all_.requests.push_back({Kind::Allocate, part, running_, bytes});
    return all_.requests.size() - 1;
  }

  void release(std::size_t allocation) {
    if (allocation == kNoRequest) return;
    const auto request = all_.requests[allocation];
    all_.requests.push_back({Kind::Release, request.part, running_, request.bytes, allocation});
  }

  void churn(std::int64_t bytes) { all_.requests.push_back({.kind = Kind::Churn, .bytes = bytes}); }

  [[nodiscard]] BufferId bufferOf(VarId var) const { return bufferOf_[storage_.memory(var)]; }

  void loadProgram() {
    // The caller has made the inputs, and freeing their temporaries has raised malloc's threshold.
    for (const VarId input : shapes_.inputs())
      release(allocate(bytesOf(shapes_, input), ResidentPart::Inputs));
    all_.ownBytes = kPlainCodeBytes + (oneDnn_ ? kOneDnnCodeBytes : 0);
    const std::int64_t ops = std::ssize(program_.ops);
    if (frees_) {
      all_.ownBytes += ops * kBytesPerPirOp;
      return;
    }
    const std::int64_t copies =
        std::ssize(*program_.encoded) * kCopiesOfProgramDesc + ops * kBytesPerDescOp;
    all_.ownBytes += copies / 2;
    churn(copies / 2);
  }

  void loadWeights() {
    IdMap<VarId, std::size_t> loaded(program_.variables.size(), kNoRequest);
    for (const Parameter& parameter : facts_.get<Parameters>().all)
      loaded[parameter.var] = allocate(bytesOf(shapes_, parameter.var), ResidentPart::Weights);
    if (!oneDnn_ || !frees_) return;
    // PIR's passes fold a batch norm by running ops: a product, and then a cast.
    for (const VarId filter : kernels_.foldedFilters()) {
      if (loaded[filter] == kNoRequest) continue;
      const std::size_t product = allocate(bytesOf(shapes_, filter), ResidentPart::Workspace);
      release(loaded[filter]);
      loaded[filter] = allocate(bytesOf(shapes_, filter), ResidentPart::Weights);
      release(product);
    }
  }

  /// The predictor's handles hold the inputs and the outputs for the whole run.
  void feed() {
    const auto& interface = facts_.get<Interface>();
    for (const Port& port : interface.inputs) {
      const BufferId buffer = bufferOf(port.var);
      if (!buffer || isPort_[buffer]) continue;
      isPort_[buffer] = true;
      held_[buffer] = allocate(usage_.buffers[buffer.index()].bytes, ResidentPart::Inputs);
    }
    for (const Port& port : interface.outputs) {
      // Advice sizes the model without an output by ending its buffer before the fetch.
      const BufferId buffer = bufferOf(port.var);
      if (buffer && usage_.buffers[buffer.index()].last >= order_.step(port.op))
        isPort_[buffer] = true;
    }
  }

  void orderOps() {
    std::int64_t longest = 0;
    for (const Block& block : program_.blocks) {
      longest = std::max<std::int64_t>(
          longest, std::ranges::count_if(block.ops, [&](const Op& op) {
            const bool removed = oneDnn_ && (kernels_.fusedOperand(op) || op.is(Trait::Constant));
            return !op.is(Trait::NoInstruction) && !removed;
          }));
    }
    churn(longest * longest * kBytesPerPairOfOps);
  }

  /// What the loop's results and captured values end with is left for the last iteration.
  void replayBody(const Op& loop) {
    const std::size_t first = order_.step(loop.id) + 1;
    for (std::size_t step = first; step <= order_.lastStep(loop.id); ++step) runStep(step, first);
  }

  /// Leaves alone the buffers that were there before the step `since`.
  void runStep(std::size_t step, std::size_t since = 0) {
    const Op& op = program_[order_.ops()[step]];
    running_ = op.id;
    takeOverOperand(op, step);
    std::vector<std::size_t> temporaries;
    if (oneDnn_) changeLayouts(op, temporaries);
    for (const BufferId buffer : starting_[step]) {
      if (held_[buffer] != kNoRequest) continue;
      held_[buffer] = allocate(usage_.buffers[buffer.index()].bytes, ResidentPart::Tensors);
    }
    const KernelMemory& kernel = kernels_.of(op);
    if (shapes_.reaches(op.block) && !(oneDnn_ && kernel.runsInOneDnn()))
      temporaries.push_back(allocate(workspaceBytes(op, kernel, shapes_), ResidentPart::Workspace));
    for (const std::size_t temporary : temporaries) release(temporary);
    hasRun_[op.id] = true;
    for (const BufferId buffer : ending_[step]) {
      if (frees_ && !isPort_[buffer] && usage_.buffers[buffer.index()].first >= since)
        release(std::exchange(held_[buffer], kNoRequest));
    }
  }

  /// A fused op, or one that runs in place, gives its result the memory of an operand.
  void takeOverOperand(const Op& op, std::size_t step) {
    VarId source = oneDnn_ ? kernels_.fusedOperand(op) : VarId();
    if (!source && !(oneDnn_ && kernels_.of(op).runsInOneDnn()))
      source = kernels_.inPlaceOperand(op);
    const BufferId from = bufferOf(source);
    const BufferId to = bufferOf(mainResult(op));
    if (!from || !to || isPort_[from] || held_[to] != kNoRequest) return;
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
    if (!hasRun_[op.id]) {
      if (kernels_.reordersWeights(op))
        allocate(bytesOf(shapes_, weightOperand(op)), ResidentPart::Reordered);
      if (kernel.has(Habit::ChoosesLayout) && !channelsLast_[dataOperand(op)])
        allocate(bytesOf(shapes_, dataOperand(op)), ResidentPart::Reordered);
    }
    bool givesChannelsLast = kernel.has(Habit::ChoosesLayout);
    for (const VarId var : op.reads) {
      if (!channelsLast_[var]) continue;
      givesChannelsLast = givesChannelsLast || kernel.has(Habit::KeepsLayout);
      if (!kernel.runsInOneDnn())
        temporaries.push_back(allocate(bytesOf(shapes_, var), ResidentPart::Reordered));
    }
    if (const VarId result = mainResult(op)) channelsLast_[result] = givesChannelsLast;
  }

  Facts& facts_;
  const Program& program_;
  const MemoryUsage& usage_;
  const Shapes& shapes_;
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
  OpId running_;
  Allocations all_;
};

}  // namespace

Allocations predictorAllocations(Facts& facts, const MemoryUsage& usage, PredictorMode mode) {
  return PredictorRun(facts, usage, mode).play();
}

}  // namespace proglint
