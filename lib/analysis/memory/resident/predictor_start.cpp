#include "analysis/memory/resident/predictor_start.h"

#include <algorithm>
#include <bit>

#include "analysis/memory/resident/kernels.h"
#include "ops/traits.h"
#include "semantics/format_rules.h"
#include "semantics/parameters.h"

namespace proglint {
namespace {

constexpr std::int64_t kKiB = 1024;
constexpr std::int64_t kMiB = kKiB * kKiB;

// Paddle's own needs, as measured on models whose tensors are too small to count.
constexpr std::int64_t kPirCodeBytes = 14 * kMiB;
constexpr std::int64_t kPirOneDnnCodeBytes = 31 * kMiB;
constexpr std::int64_t kDescCodeBytes = 8 * kMiB;
constexpr std::int64_t kDescOneDnnCodeBytes = 19 * kMiB;
constexpr std::int64_t kBytesPerPirOp = 6 * kKiB;
/// PIR's executor records each pair of ops of which one must wait for the other. It keeps two
/// lists of them, and needs more while it builds those. Measured on one long chain of ops.
constexpr std::int64_t kKeptBytesPerPair = 24;
constexpr std::int64_t kPassingBytesPerPair = 64;
/// A ProgramDesc is copied many times over while it is loaded. Half of the copies stay.
constexpr std::int64_t kCopiesOfProgramDesc = 36;
constexpr std::int64_t kBytesPerDescOp = 52 * kKiB;

/// The pairs of a block's ops of which one depends on the other. Counting them all would take
/// quadratic time, so this follows 64 evenly spaced ops, each as one bit, and scales the count.
std::int64_t dependentPairs(const Block& block, const IdMap<OpId, bool>& isRun,
                            const Program& program, IdMap<VarId, std::uint64_t>& sources) {
  const std::int64_t count =
      std::ranges::count_if(block.ops, [&](const Op& op) { return isRun[op.id]; });
  const std::int64_t samples = std::min<std::int64_t>(count, 64);
  std::int64_t seen = 0;
  std::int64_t taken = 0;
  std::int64_t pairs = 0;
  for (const Op& op : block.ops) {
    std::uint64_t before = 0;
    for (const VarId var : op.reads) before |= program[var].block == block.id ? sources[var] : 0;
    if (isRun[op.id]) {
      pairs += std::popcount(before);
      if (2 * ++seen * samples > (2 * taken + 1) * count)
        before |= std::uint64_t{1} << static_cast<unsigned>(taken++);
    }
    for (const VarId var : op.writes) sources[var] = before;
  }
  return samples == 0 ? 0 : pairs * count / samples;
}

/// Even the plain predictor computes in advance the ops that no input reaches.
std::int64_t dependentPairs(Facts& facts, const Shapes& shapes, bool afterPasses) {
  const Program& program = facts.program;
  const auto& kernels = facts.get<PredictorKernels>();
  IdMap<VarId, bool> varies(program.variables.size());
  for (const VarId input : shapes.inputs()) varies[input] = true;
  IdMap<OpId, bool> isRun(program.ops.size());
  for (const Op& op : program.ops) {
    const bool isFolded = op.block == program.topBlock().id && op.subBlocks.empty() &&
                          std::ranges::none_of(op.reads, [&](VarId var) { return varies[var]; });
    for (const VarId var : op.writes) varies[var] = varies[var] || !isFolded;
    const bool isFused = afterPasses && kernels.fusedOperand(op);
    isRun[op.id] = !op.is(Trait::NoInstruction, Trait::Constant) && !isFolded && !isFused;
  }
  IdMap<VarId, std::uint64_t> sources(program.variables.size());
  std::int64_t pairs = 0;
  for (const Block& block : program.blocks) pairs += dependentPairs(block, isRun, program, sources);
  return pairs;
}

void loadWeights(Facts& facts, const Shapes& shapes, bool foldsByRunningOps, Allocations& all) {
  IdMap<VarId, std::size_t> loaded(facts.program.variables.size(), Allocations::kNone);
  for (const Parameter& parameter : facts.get<Parameters>().all)
    loaded[parameter.var] = all.allocate(bytesOf(shapes, parameter.var), ResidentPart::Weights);
  if (!foldsByRunningOps) return;
  // A batch norm goes into a filter by a product, and then a cast.
  for (const VarId filter : facts.get<PredictorKernels>().foldedFilters()) {
    if (loaded[filter] == Allocations::kNone) continue;
    const std::size_t product = all.allocate(bytesOf(shapes, filter), ResidentPart::Workspace);
    all.release(loaded[filter]);
    loaded[filter] = all.allocate(bytesOf(shapes, filter), ResidentPart::Weights);
    all.release(product);
  }
}

}  // namespace

Allocations startPredictor(Facts& facts, const Shapes& shapes, PredictorMode mode) {
  const Program& program = facts.program;
  const bool oneDnn = mode == PredictorMode::Default;
  const std::int64_t ops = std::ssize(program.ops);
  Allocations all;
  // The caller has made the inputs, and freeing their temporaries has raised malloc's threshold.
  for (const VarId input : shapes.inputs())
    all.release(all.allocate(shapes.fed(input).bytes().value_or(0), ResidentPart::Inputs));
  if (formatRules(program).predictorFrees) {
    all.ownBytes = (oneDnn ? kPirOneDnnCodeBytes : kPirCodeBytes) + ops * kBytesPerPirOp;
    loadWeights(facts, shapes, oneDnn, all);
    const std::int64_t pairs = dependentPairs(facts, shapes, oneDnn);
    all.ownBytes += pairs * kKeptBytesPerPair;
    all.churn(pairs * kPassingBytesPerPair);
  } else {
    const std::int64_t copies =
        std::ssize(*program.encoded) * kCopiesOfProgramDesc + ops * kBytesPerDescOp;
    all.ownBytes = (oneDnn ? kDescOneDnnCodeBytes : kDescCodeBytes) + copies / 2;
    all.churn(copies / 2);
    loadWeights(facts, shapes, false, all);
  }
  return all;
}

}  // namespace proglint
