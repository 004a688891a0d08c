#include "report/memory/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.h"

namespace proglint {
namespace {

std::string opAndPlace(const Program& program, OpId id) {
  if (!id) return "an op";
  const Op& op = program[id];
  return fmt::format("{} ({})", op.type, formatPlace({op.block.index(), op.index}));
}

UnknownExplained explainUnbound(const Variable& input, const shapes::Tensor& bound) {
  std::vector<std::string> dims;
  for (const shapes::Dim dim : bound.dims)
    dims.push_back(dim.known() ? fmt::to_string(dim.value()) : "N");
  return {"unbound", fmt::format("input `{}` has a dynamic dimension", input.displayName()),
          fmt::format("--shape {}={}", input.displayName(), fmt::join(dims, ","))};
}

Diagnostic conflictFinding(const Program& program, const ShapeProblem& fault, bool boundByUser) {
  const Op& op = program[fault.op];
  return {.rule = "shape-conflict",
          .severity = boundByUser ? Severity::Error : Severity::Warning,
          .message = fault.message,
          .detail = "The model cannot run with inputs of these sizes.",
          .help = "give sizes that it accepts, with --shape or --batch",
          .place = {op.block.index(), op.index},
          .opType = std::string(op.type),
          .variable = std::string(program[fault.var].displayName())};
}

bool takesABatch(const Program& program, std::span<const VarId> inputs) {
  return std::ranges::any_of(inputs, [&](VarId var) {
    const auto dims = program[var].type.dims;
    return !dims.empty() && dims.front() < 0;
  });
}

Diagnostic idleBatchFinding(std::int64_t batch) {
  return {.rule = "unused-batch",
          .severity = Severity::Warning,
          .message = fmt::format(
              "the batch of {} changes nothing: no input has a dynamic first dimension", batch),
          .help = "export the model with -1 for the batch"};
}

Diagnostic budgetFinding(const MemoryUsage& usage, const BudgetVerdict& budget) {
  Diagnostic found{.rule = "memory-budget"};
  const std::int64_t needed = usage.neededBytes();
  if (needed > budget.bytes) {
    found.message = fmt::format("the model needs {}{}, {} more than the budget of {}",
                                usage.isExact() ? "" : "at least ", formatBytes(needed),
                                formatBytes(needed - budget.bytes), formatBytes(budget.bytes));
    found.help = largestBatchAdvice(budget);
    if (found.help.empty())
      found.help = "make the model or its inputs smaller, or raise the budget";
  } else {
    found.message = fmt::format("the need is unknown, so the budget of {} may not hold",
                                formatBytes(budget.bytes));
    found.detail = fmt::format("What is known takes {}, and leaves out {}.", formatBytes(needed),
                               counted(usage.unknownCount(), "tensor"));
    const bool canBind = std::ranges::any_of(usage.unknown, [](const UnknownGroup& group) {
      return group.why.cause == shapes::Cause::Input;
    });
    found.help = canBind
                     ? "bind the dynamic inputs with --shape"
                     : "no flag can bind these sizes; drop the budget, and compare `needed_bytes` "
                       "of `--format json` with a limit that leaves room for them";
  }
  found.data = {{"budget_bytes", budget.bytes}, {"needed_bytes", needed}};
  return found;
}

}  // namespace

UnknownExplained explainUnknown(const Program& program, const MemoryUsage& usage,
                                const UnknownGroup& group) {
  const UnknownSize& why = group.why;
  const std::string op = opAndPlace(program, why.op);
  if (group.keptByLoop) return {"varies", op + " keeps a copy from each iteration"};
  switch (why.cause) {
    case shapes::Cause::Input:
      return explainUnbound(program[why.input], usage.shapes.of(why.input));
    case shapes::Cause::Undescribed:
      return {"undeclared", "the program does not declare the size"};
    case shapes::Cause::Varies:
      return {"varies", "the size depends on the path taken through " + op};
    case shapes::Cause::Data:
      return {"data", "the size depends on the data" + (why.op ? ", from " + op + " on" : "")};
    case shapes::Cause::NoFunction:
      return {"unsupported-op", "proglint cannot size the results of " + op};
    case shapes::Cause::Fault:
    case shapes::Cause::Overflow:
      break;
  }
  return {"conflict", op + " cannot take its operands"};
}

std::vector<Diagnostic> memoryFindings(const Program& program, const MemoryEstimate& estimate) {
  const ShapeBindings& bindings = estimate.request.bindings;
  const bool boundByUser = !bindings.inputs.empty() || bindings.batch != 1;
  std::vector<Diagnostic> findings;
  if (bindings.batch > 1 && !takesABatch(program, estimate.usage.shapes.inputs()))
    findings.push_back(idleBatchFinding(bindings.batch.value_or(1)));
  if (const ShapeProblem* fault = estimate.usage.fault())
    findings.push_back(conflictFinding(program, *fault, boundByUser));
  if (estimate.budget && !estimate.budget->fits)
    findings.push_back(budgetFinding(estimate.usage, *estimate.budget));
  return findings;
}

Diagnostic omissionFinding(const MemoryUsage& usage) {
  return {
      .rule = "unknown-size",
      .severity = Severity::Warning,
      .message = fmt::format("the table leaves out {} of unknown size; `--format text` says why",
                             counted(usage.unknownCount(), "tensor"))};
}

std::string largestBatchAdvice(const BudgetVerdict& budget) {
  if (!budget.largestBatch) return "";
  if (*budget.largestBatch == 0) return "no batch fits, not even a batch of 1";
  return fmt::format("the largest batch that fits is {}", *budget.largestBatch);
}

}  // namespace proglint
