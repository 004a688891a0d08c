#include "analysis/advice/recompute.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "analysis/advice/segments.h"
#include "analysis/sizes/trials.h"
#include "ops/traits.h"
#include "semantics/format_rules.h"
#include "support/checked.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// Into how many parts the forward pass is cut, in one trial after another.
constexpr std::array<std::int64_t, 12> kPartCounts{2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32};

/// Where no plan is enough, one part in this many of the saving is given up for a cheaper plan.
constexpr std::int64_t kShareForgone = 25;

/// New checkpoints would replace the old ones, whose effect cannot be taken out again.
bool recomputesAlready(const Program& program) {
  const auto isCopiedOp = [](const Op& op) { return op.attribute("bwd_recompute_id") != nullptr; };
  const auto isCopy = [](const Variable& var) { return hasSubstring(var.name, ".subprog_"); };
  return std::ranges::any_of(program.ops, isCopiedOp) ||
         std::ranges::any_of(program.variables, isCopy);
}

void addFlops(std::optional<std::int64_t>& sum, std::optional<std::int64_t> flops) {
  sum = sum && flops ? checkedAdd(*sum, *flops) : std::nullopt;
}

class RecomputeSearch {
 public:
  RecomputeSearch(const ForwardPass& forward, const MemoryUsage& usage, RecomputeStyle style)
      : forward_(forward),
        usage_(usage),
        style_(style),
        recomputation_(forward, usage.buffers, style),
        checkpoints_(forward, usage, style) {}

  [[nodiscard]] std::optional<RecomputeAdvice> find(std::int64_t wantedPeak) const {
    auto byLayers = cheapest(layerPlans(), wantedPeak);
    if (byLayers && byLayers->peakBytes <= wantedPeak) return byLayers;
    auto byCuts = cheapest(cutPlans(), wantedPeak);
    if (!byLayers || !byCuts) return byLayers ? byLayers : byCuts;
    // A layer is easier to wrap than a group of ops, which must save half as much again.
    const std::int64_t saved = usage_.peakBytes() - byLayers->peakBytes;
    return byLayers->peakBytes - byCuts->peakBytes > saved / 2 ? byCuts : byLayers;
  }

 private:
  static constexpr std::size_t kAll = SIZE_MAX;

  [[nodiscard]] std::optional<RecomputeAdvice> cheapest(const std::vector<RecomputePlan>& plans,
                                                        std::int64_t wantedPeak) const {
    std::int64_t lowest = usage_.peakBytes();
    for (const RecomputePlan& plan : plans) lowest = std::min(lowest, peakOfFirst(plan, kAll));
    if (lowest == usage_.peakBytes()) return std::nullopt;
    const std::int64_t target =
        wantedPeak >= lowest ? wantedPeak : lowest + (usage_.peakBytes() - lowest) / kShareForgone;
    const auto cost = [](const RecomputeAdvice& advice) {
      return std::tuple(advice.flops, advice.segments.size(), advice.peakBytes);
    };
    std::optional<RecomputeAdvice> best;
    for (const RecomputePlan& plan : plans) {
      const auto suffices = [&](std::int64_t count) {
        return peakOfFirst(plan, static_cast<std::size_t>(count)) <= target;
      };
      const auto all = std::ssize(plan.segments);
      if (all == 0 || !suffices(all)) continue;
      // What is made first is kept longest, so the first segments save the most.
      auto advice =
          describe(firstOf(plan, static_cast<std::size_t>(edgeBetween(all, 0, suffices))));
      if (!best || cost(advice) < cost(*best)) best = std::move(advice);
    }
    return best;
  }

  [[nodiscard]] std::vector<RecomputePlan> layerPlans() const {
    std::vector<RecomputePlan> plans;
    if (style_ != RecomputeStyle::Calls) return plans;
    const LayerChooser layers(forward_, recomputation_);
    for (const std::int64_t parts : kPartCounts)
      plans.push_back({layers.upTo(checkpoints_.savedBytes() / parts)});
    return plans;
  }

  [[nodiscard]] std::vector<RecomputePlan> cutPlans() const {
    std::vector<RecomputePlan> plans;
    // RecomputeOptimizer refuses control flow on the way to the loss.
    const auto isRefused = [](const ForwardPass::Step& step) {
      return step.isControlFlow && step.canRerun;
    };
    if (std::ranges::any_of(forward_.steps, isRefused)) return plans;
    for (const std::int64_t parts : kPartCounts) {
      auto chosen = checkpoints_.every(checkpoints_.savedBytes() / parts);
      auto segments = checkpoints_.segmentsOf(chosen);
      plans.push_back({std::move(segments), std::move(chosen)});
    }
    return plans;
  }

  [[nodiscard]] RecomputePlan firstOf(RecomputePlan plan, std::size_t count) const {
    count = std::min(count, plan.segments.size());
    plan.segments.resize(count);
    if (plan.checkpoints.empty()) return plan;
    plan.checkpoints.resize(count);
    plan.segments = checkpoints_.segmentsOf(plan.checkpoints);
    return plan;
  }

  [[nodiscard]] std::int64_t peakOfFirst(const RecomputePlan& plan, std::size_t count) const {
    return recomputation_.peakWith(firstOf(plan, count).segments);
  }

  [[nodiscard]] RecomputeAdvice describe(const RecomputePlan& plan) const {
    RecomputeAdvice advice{.style = style_, .peakBytes = recomputation_.peakWith(plan.segments)};
    advice.segments = plan.segments;
    const bool takesCheckpoints = style_ == RecomputeStyle::Checkpoints;
    for (const std::size_t buffer : plan.checkpoints) {
      if (takesCheckpoints) advice.checkpoints.push_back(usage_.tensors[buffer].var);
    }
    for (const ForwardPass::Step& step : forward_.steps) addFlops(advice.forwardFlops, step.flops);
    for (const Segment& segment : plan.segments) {
      for (const std::uint32_t at : recomputation_.rerunSteps(segment)) {
        const Op& op = *forward_.steps[at].op;
        addFlops(advice.flops, forward_.steps[at].flops);
        // RecomputeOptimizer gives each dropout a seed, which it keeps.
        if (op.is(Trait::Random) && !(takesCheckpoints && op.is(Trait::Dropout)))
          advice.drawsAgain = true;
      }
    }
    return advice;
  }

  const ForwardPass& forward_;
  const MemoryUsage& usage_;
  RecomputeStyle style_;
  Recomputation recomputation_;
  CheckpointChooser checkpoints_;
};

}  // namespace

std::optional<RecomputeAdvice> adviseRecompute(Facts& facts, const ForwardPass& forward,
                                               const MemoryUsage& usage, std::int64_t wantedPeak) {
  if (recomputesAlready(facts.program)) return std::nullopt;
  const RecomputeStyle style = formatRules(facts.program).declaresVariables
                                   ? RecomputeStyle::Checkpoints
                                   : RecomputeStyle::Calls;
  return RecomputeSearch(forward, usage, style).find(wantedPeak);
}

}  // namespace proglint
