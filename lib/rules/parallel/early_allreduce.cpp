#include "analysis/parallel/gradient_flow.h"
#include "rules/context.h"

namespace proglint::rules::early_allreduce {
namespace {

void check(RuleContext& context) {
  const Program& program = context.program;
  for (const auto& early : context.facts.get<parallel::GradientFlow>().early) {
    const Op& op = program[early.reduction];
    const Op& producer = program[early.producer];
    const std::string_view name = program[early.gradient].displayName();
    context.report("{} runs before `{}` is complete", op.type, name)
        .at(op)
        .about(early.gradient)
        .related(producer, fmt::format("{} computes a part that is never reduced", producer.type))
        .detail(
            "Each device updates the parameter from its own batch, so the replicas become "
            "different.")
        .help(fmt::format("move {} after the last op that adds to `{}`", op.type, name))
        .data("producer", producer.type);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "early-allreduce",
    .group = Group::Parallel,
    .severity = Severity::Error,
    .summary = "A gradient is all-reduced before it is complete.",
    .why =
        "What is computed or added afterwards stays on its device, so the replicas become "
        "different, and the only symptom is a loss that does not converge. Gradients are followed "
        "through sums, casts, scaling and fused buffers. One that is reduced again later is not "
        "reported.",
    .example =
        "`c_allreduce_sum` of a `coalesce_tensor` buffer comes before the gradient op that "
        "computes the buffer's last member.",
    .remedy = "Move the collective after the last op that adds to the gradient or its buffer.",
    .check = check,
};

}  // namespace proglint::rules::early_allreduce
