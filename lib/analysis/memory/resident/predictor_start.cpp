#include "analysis/memory/resident/predictor_start.h"

#include <algorithm>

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
/// PIR's executor lists, for each of a block's ops, all those before it and after it.
constexpr std::int64_t kBytesPerPairOfOps = 24;
/// A ProgramDesc is copied many times over while it is loaded. Half of the copies stay.
constexpr std::int64_t kCopiesOfProgramDesc = 36;
constexpr std::int64_t kBytesPerDescOp = 52 * kKiB;

/// The pairs of ops that PIR's executor orders in the longest block.
std::int64_t orderedPairs(Facts& facts, bool afterPasses) {
  const auto& kernels = facts.get<PredictorKernels>();
  const auto isInstruction = [&](const Op& op) {
    const bool removed = afterPasses && (kernels.fusedOperand(op) || op.is(Trait::Constant));
    return !op.is(Trait::NoInstruction) && !removed;
  };
  std::int64_t longest = 0;
  for (const Block& block : facts.program.blocks)
    longest = std::max<std::int64_t>(longest, std::ranges::count_if(block.ops, isInstruction));
  return longest * longest;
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
    all.churn(orderedPairs(facts, oneDnn) * kBytesPerPairOfOps);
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
