#include "analysis/advice/advice.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "analysis/advice/buffer_index.h"
#include "analysis/advice/precision.h"
#include "analysis/advice/sharding.h"
#include "analysis/advice/smaller_inputs.h"
#include "analysis/memory/estimate.h"
#include "analysis/sizes/faults.h"
#include "semantics/roles.h"

namespace proglint {
namespace {

/// Sharding is shown for up to this many ranks, or for one machine's if no number suffices.
constexpr std::size_t kMostRanks = 64;
constexpr std::size_t kRanksOfAMachine = 8;
/// A change that does not meet the budget is left out unless it saves one part in this many.
constexpr std::int64_t kLeastShareSaved = 100;

class Adviser {
 public:
  Adviser(Facts& facts, const SizedRun& run, const BudgetVerdict& budget)
      : facts_(facts), run_(run), budget_(budget), present_(budget.judgedBytes) {}

  std::vector<AdviceItem> advise() && {
    if (facts_.get<Roles>().kind() == ProgramKind::Training) adviseOnTraining();
    adviseOnInputs();
    adviseOnIdleTensors();
    std::ranges::stable_partition(items_, &AdviceItem::fits);
    return std::move(items_);
  }

 private:
  /// A training program is judged by its parameters and its peak.
  [[nodiscard]] std::int64_t bytesWith(std::int64_t peak) const {
    return present_ - run_.usage.peakBytes() + peak;
  }

  /// Nothing if the model cannot run at those sizes, or the figure is not known.
  [[nodiscard]] std::optional<std::int64_t> bytesAt(const ShapeBindings& sizes) const {
    const MemoryUsage usage(facts_, sizes);
    if (firstFault(facts_, usage.shapes)) return std::nullopt;
    const BudgetVerdict verdict = weighBudget(facts_, usage, budget_.bytes);
    if (!verdict.figureIsKnown || verdict.figure != budget_.figure) return std::nullopt;
    return verdict.judgedBytes;
  }

  bool add(AdviceItem::Change change, std::optional<std::int64_t> bytes) {
    if (!bytes || *bytes >= present_) return false;
    const bool fits = budget_.figureIsKnown && *bytes <= budget_.bytes;
    if (!fits && present_ - *bytes < present_ / kLeastShareSaved) return false;
    items_.push_back({std::move(change), *bytes, present_ - *bytes, fits});
    return true;
  }

  void adviseOnInputs() {
    if (!budget_.figureIsKnown) return;
    const std::int64_t batch = std::max<std::int64_t>(1, budget_.largestBatch.value_or(1));
    const ShapeBindings smaller =
        withBatch(facts_.program, run_.bindings, run_.usage.shapes.inputs(), batch);
    const bool shrinks = budget_.largestBatch && add(BatchAdvice{batch}, bytesAt(smaller));
    const FitTest fits = [&](const ShapeBindings& sizes) {
      const auto bytes = bytesAt(sizes);
      return bytes && *bytes <= budget_.bytes;
    };
    auto sizes = largestSizes(facts_, run_.bindings, fits);
    if (!sizes && shrinks && budget_.largestBatch == 0) sizes = largestSizes(facts_, smaller, fits);
    if (!sizes) return;
    const Shapes shapes(facts_, *sizes);
    SizesAdvice advice;
    for (const VarId input : shapes.inputs()) {
      if (std::ranges::equal(shapes.of(input).dims, run_.usage.shapes.of(input).dims)) continue;
      auto& dims = advice.inputs.emplace_back(input, std::vector<std::int64_t>()).second;
      for (const shapes::Dim dim : shapes.of(input).dims) dims.push_back(dim.value());
    }
    add(std::move(advice), bytesAt(*sizes));
  }

  void adviseOnIdleTensors() {
    for (IdleTensors& idle : findIdleTensors(facts_, run_.usage)) {
      MemoryUsage usage(facts_, run_.bindings);
      usage.buffers = std::move(idle.buffers);
      usage.aliveBytes = bytesAlive(usage.buffers, usage.aliveBytes.size());
      usage.peakStep = static_cast<std::uint32_t>(std::ranges::max_element(usage.aliveBytes) -
                                                  usage.aliveBytes.begin());
      add(IdleAdvice{idle.cause, std::move(idle.tensors)},
          weighBudget(facts_, usage, budget_.bytes).judgedBytes);
    }
  }

  void adviseOnTraining() {
    const MemoryUsage& usage = run_.usage;
    const std::int64_t excess = present_ - budget_.bytes;
    const ForwardPass forward(facts_, usage);
    const auto recompute = adviseRecompute(facts_, forward, usage, usage.peakBytes() - excess);
    if (recompute) add(*recompute, bytesWith(recompute->peakBytes));

    auto mixed = inMixedPrecision(facts_, usage);
    if (mixed &&
        !add(PrecisionAdvice(), bytesWith(peakOf(mixed->buffers) + mixed->addedParameterBytes)))
      mixed.reset();

    const OptimizerShards shards(facts_);
    std::size_t ranks = 2;
    while (ranks <= kMostRanks && shards.savedBytes(ranks) < excess) ranks *= 2;
    if (ranks > kMostRanks) ranks = kRanksOfAMachine;
    if (!add(ShardingAdvice{ranks}, present_ - shards.savedBytes(ranks))) ranks = 1;

    if (items_.size() < 2 || std::ranges::any_of(items_, &AdviceItem::fits)) return;
    const std::vector<Buffer>& buffers = mixed ? mixed->buffers : usage.buffers;
    const std::int64_t peak =
        recompute ? Recomputation(forward, buffers, recompute->style).peakWith(recompute->segments)
                  : peakOf(buffers);
    const std::int64_t together =
        bytesWith(peak) + (mixed ? mixed->addedParameterBytes : 0) - shards.savedBytes(ranks);
    if (together < std::ranges::min(items_, {}, &AdviceItem::bytes).bytes)
      add(CombinedAdvice(), together);
  }

  Facts& facts_;
  const SizedRun& run_;
  const BudgetVerdict& budget_;
  std::int64_t present_;
  std::vector<AdviceItem> items_;
};

}  // namespace

MemoryAdvice::MemoryAdvice(Facts& facts) {
  const auto& run = facts.get<SizedRun>();
  if (!run.budget || run.budget->outcome != BudgetVerdict::Outcome::Missed ||
      run.usage.fault() != nullptr)
    return;
  isCalledFor = true;
  isLowerBound = !run.budget->figureIsKnown;
  items = Adviser(facts, run, *run.budget).advise();
}

}  // namespace proglint
