#include "analysis/parallel/gradient_flow.h"
#include "rules/context.h"
#include "support/text.h"

namespace proglint::rules::unsynchronized_gradient {
namespace {

void reportUnreduced(RuleContext& context, const parallel::GradientFlow& flow,
                     const parallel::UnreducedGradients& unreduced) {
  const Program& program = context.program;
  const parallel::Update& first = unreduced.updates.front();
  const Op& op = program[first.op];
  if (context.hasErrorAt(op)) return;
  std::vector<std::string_view> parameters;
  parameters.reserve(unreduced.updates.size());
  for (const auto& update : unreduced.updates) {
    parameters.push_back(program[update.parameter].displayName());
  }
  const std::string_view gradient = program[first.gradient].displayName();
  Finding finding =
      parameters.size() == 1
          ? context.report("the gradient of `{}` reaches {} without an all-reduce", parameters[0],
                           op.type)
          : context.report("{} gradients of one buffer reach {} without an all-reduce",
                           parameters.size(), op.type);
  const Op& producer = program[unreduced.producer];
  finding.at(op)
      .about(first.gradient)
      .related(producer, fmt::format("{} computes `{}`", producer.type, gradient))
      .detail(fmt::format(
          "Each device updates {} from its own batch, so the replicas become different.",
          quotedList(parameters)))
      .data("parameters", parameters)
      .data("reduced", flow.reducedCount);
  if (unreduced.buffer) finding.related(program[unreduced.buffer], "the buffer is made here");
  if (unreduced.lateReduction) {
    finding.related(program[unreduced.lateReduction], "it is reduced here, after the update")
        .help("move the all-reduce before the optimizer op");
  } else if (!flow.reduction) {
    finding.help("its type is partial: all-reduce it before the optimizer op");
  } else {
    finding.related(program[flow.reduction], "another gradient is reduced here")
        .help(fmt::format("all-reduce the {} like the others, before the optimizer op",
                          unreduced.buffer ? "buffer" : "gradient"));
  }
}

void check(RuleContext& context) {
  const auto& flow = context.facts.get<parallel::GradientFlow>();
  if (!flow.doubt.empty()) return context.skip(flow.doubt);
  for (const auto& unreduced : flow.unreduced) reportUnreduced(context, flow, unreduced);
}

}  // namespace

extern const Rule kRule{
    .name = "unsynchronized-gradient",
    .group = Group::Parallel,
    .severity = Severity::Error,
    .summary =
        "A gradient reaches its optimizer op without an all-reduce, while other gradients have "
        "one.",
    .why =
        "Each device then trains its own copy of that parameter, and a checkpoint holds only one. "
        "Gradients are followed through sums, casts, scaling, fused buffers and sub-blocks, and "
        "sharding's reduction to one rank counts. Where devices hold different parameters by "
        "design, as with experts or split layers, the rule is listed as skipped. Under Paddle "
        "3's automatic parallelism, it reports the gradients whose type is still partial.",
    .example = "Three of four gradients have a `c_allreduce_sum`, and the fourth has none.",
    .remedy = "All-reduce the gradient after it is complete and before the optimizer op.",
    .check = check,
};

}  // namespace proglint::rules::unsynchronized_gradient
