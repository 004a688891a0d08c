#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/advice/op_layers.h"
#include "report/large_counts.h"
#include "report/memory/advice.h"
#include "rules/diagnostic.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::size_t kIdleTensorsShown = 5;

/// As Python reads it, whatever the names hold.
std::string pythonList(const Program& program, std::span<const VarId> vars) {
  std::vector<std::string> names;
  for (const VarId var : vars) JsonWriter(names.emplace_back()).value(program[var].name);
  return fmt::format("[{}]", fmt::join(names, ", "));
}

std::string costOf(const RecomputeAdvice& advice) {
  if (!advice.flops || !advice.forwardFlops) return "The cost in FLOPs is not known.";
  if (*advice.flops == 0) return "No convolution or matrix product runs twice.";
  return fmt::format(
      "Each training step then takes {} more, which is {:.0f}% of the forward pass.",
      formatFlops(*advice.flops),
      100 * static_cast<double>(*advice.flops) / static_cast<double>(*advice.forwardFlops));
}

class AdviceWording {
 public:
  explicit AdviceWording(Facts& facts)
      : facts_(facts), program_(facts.program), order_(facts.get<ExecutionOrder>().ops()) {}

  AdviceWords operator()(const BatchAdvice& advice) const {
    return {"batch", fmt::format("Use a batch size of {}.", advice.batch)};
  }

  AdviceWords operator()(const SizesAdvice& advice) const {
    std::vector<std::string> shapes;
    shapes.reserve(advice.inputs.size());
    for (const auto& [input, dims] : advice.inputs)
      shapes.push_back(
          fmt::format("`{}` with the shape {}", program_[input].displayName(), formatDims(dims)));
    return {"shape",
            fmt::format("Feed {}.", fmt::join(shapes, " and ")),
            {"This is the largest size that fits and that every op accepts. It has about the "
             "same proportions as the size that you gave."}};
  }

  AdviceWords operator()(const RecomputeAdvice& advice) const {
    AdviceWords words =
        advice.style == RecomputeStyle::Checkpoints ? onCheckpoints(advice) : onCalls(advice);
    words.details.push_back(costOf(advice) +
                            " For a static program on a CPU, also set "
                            "`FLAGS_new_executor_sequential_run=1`, or no memory is saved.");
    if (advice.drawsAgain) {
      words.details.emplace_back(
          "Some of these ops draw random numbers. A static program draws other numbers the second "
          "time, which makes the gradients wrong. In dynamic graph mode, `recompute` draws the "
          "same numbers again.");
    }
    return words;
  }

  AdviceWords operator()(const PrecisionAdvice& /*advice*/) const {
    const std::string_view how =
        isProgramDesc()
            ? "Wrap the optimizer in `paddle.static.amp.decorate(optimizer, level=\"O2\")`, and "
              "call its "
              "`amp_init` after the startup program."
            : "Call `paddle.amp.decorate(model, optimizer, level=\"O2\")`, and run the model "
              "under `paddle.amp.auto_cast(level=\"O2\")`.";
    return {"mixed-precision",
            "Train in mixed precision on a GPU.",
            {fmt::format("{} The figure is an estimate: it counts 16 bits for the tensors and the "
                         "weights, and adds the master weights.",
                         how)}};
  }

  AdviceWords operator()(const ShardingAdvice& advice) const {
    const std::string how =
        isProgramDesc()
            ? fmt::format(
                  "In `fleet.DistributedStrategy`, set `sharding = True` and "
                  "`sharding_configs = {{\"sharding_degree\": {}}}`.",
                  advice.ranks)
            : "Call `paddle.distributed.sharding.group_sharded_parallel(model, optimizer, "
              "level=\"os\")`.";
    return {"sharding",
            fmt::format("Shard the optimizer's state over {} ranks.", advice.ranks),
            {how + " The figure is for the rank with the largest share, at the same batch size."}};
  }

  AdviceWords operator()(const CombinedAdvice& /*advice*/) const {
    std::vector<std::string_view> parts;
    for (const AdviceItem& item : facts_.get<MemoryAdvice>().items) {
      if (std::holds_alternative<RecomputeAdvice>(item.change)) parts.emplace_back("recomputing");
      if (std::holds_alternative<PrecisionAdvice>(item.change))
        parts.emplace_back("mixed precision");
      if (std::holds_alternative<ShardingAdvice>(item.change)) parts.emplace_back("sharding");
    }
    return {"combined",
            fmt::format("Use {} and {} together, as this list describes them.",
                        fmt::join(std::span(parts).first(parts.size() - 1), ", "), parts.back())};
  }

  AdviceWords operator()(const IdleAdvice& advice) const {
    AdviceWords words{"idle-tensors",
                      fmt::format("Free {} sooner.", counted(advice.tensors.size(), "tensor"))};
    const std::size_t shown = std::min(advice.tensors.size(), kIdleTensorsShown);
    for (const IdleTensor& tensor : std::span(advice.tensors).first(shown)) {
      words.details.push_back(
          fmt::format("`{}` ({}) is last used by {}, but it is not freed until after {}.",
                      program_[tensor.var].displayName(), formatBytes(tensor.bytes),
                      opAt(tensor.lastUse), opAt(tensor.last)));
    }
    if (shown < advice.tensors.size())
      words.details.emplace_back("`--format json` lists the others.");
    words.details.emplace_back(remedyFor(advice.cause));
    return words;
  }

 private:
  [[nodiscard]] bool isProgramDesc() const { return formatRules(program_).declaresVariables; }

  static std::string_view remedyFor(IdleCause cause) {
    switch (cause) {
      case IdleCause::UnreadInput:
        return "A later op lists such a tensor as an input and never reads it. Take it out of that "
               "op's inputs: `proglint check` reports them as `unused-input`.";
      case IdleCause::DeadOp:
        return "The later ops that read such a tensor contribute to no output. `proglint fix` "
               "removes "
               "those ops.";
      case IdleCause::ShapeOnly:
        return "A later op uses only the shape of such a tensor. Call `paddle.shape` on it early, "
               "and create the new tensor with `paddle.full`.";
      case IdleCause::Output:
        return "Such a tensor is an output of the model. If you do not use it, name only the other "
               "outputs in `proglint fix --fetch`.";
      case IdleCause::Kept:
        break;
    }
    return "Such a tensor is persistable, or `--keep` names it. If you do not read it after the "
           "run, do not fetch or keep it.";
  }

  [[nodiscard]] std::string opAt(std::uint32_t step) const {
    const Op& op = program_[order_[step]];
    return fmt::format("{} ({})", op.type, formatPlace({op.block.index(), op.index}));
  }

  /// "`conv2d_0` to `batch_norm_7` (ops 3 to 40)"
  [[nodiscard]] std::string stretch(std::uint32_t begin, std::uint32_t end) const {
    const auto& layers = facts_.get<OpLayers>();
    while (begin + 1 < end && layers.of(order_[begin]).name.empty()) ++begin;
    const std::string_view from = layers.of(order_[begin]).name;
    const std::string_view to = layers.of(order_[end - 1]).name;
    const std::string ops =
        fmt::format("ops {} to {}", program_[order_[begin]].index, program_[order_[end - 1]].index);
    return from.empty() || to.empty() ? ops : fmt::format("`{}` to `{}` ({})", from, to, ops);
  }

  [[nodiscard]] AdviceWords onCheckpoints(const RecomputeAdvice& advice) const {
    return {"recompute",
            fmt::format("Recompute {} in the backward pass, with {}.",
                        stretch(advice.segments.front().begin, advice.segments.back().end),
                        counted(advice.checkpoints.size(), "checkpoint")),
            {"Wrap the optimizer in `paddle.incubate.optimizer.RecomputeOptimizer`, and give "
             "these variables to its `_set_checkpoints` before `minimize`:",
             fmt::format("`{}`", pythonList(program_, advice.checkpoints))}};
  }

  [[nodiscard]] AdviceWords onCalls(const RecomputeAdvice& advice) const {
    const bool areLayers = !advice.segments.front().layer.empty();
    AdviceWords words{
        "recompute",
        fmt::format("Recompute {} in the backward pass.",
                    areLayers ? counted(advice.segments.size(), "layer")
                              : counted(advice.segments.size(), "group of ops", "groups of ops")),
        {fmt::format("Call each of these as `paddle.distributed.fleet.utils.recompute({}, "
                     "*inputs)`. With `paddle.distributed.to_static`, also set "
                     "`strategy._recompute.enable = True`. If you build the program with "
                     "`paddle.static`, also apply the pass `auto_parallel_recompute_pir`.",
                     areLayers ? "layer" : "function")}};
    std::vector<std::string> names;
    names.reserve(advice.segments.size());
    for (const Segment& segment : advice.segments) {
      names.push_back(areLayers ? fmt::format("`{}`", segment.layer)
                                : stretch(segment.begin, segment.end));
    }
    words.details.push_back(fmt::format("Recompute {}.", fmt::join(names, ", ")));
    return words;
  }

  Facts& facts_;
  const Program& program_;
  std::span<const OpId> order_;
};

}  // namespace

AdviceWords wordsFor(Facts& facts, const AdviceItem& item) {
  return std::visit(AdviceWording(facts), item.change);
}

}  // namespace proglint
