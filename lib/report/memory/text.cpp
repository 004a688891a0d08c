#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "analysis/advice/op_layers.h"
#include "load/desc/call_stack.h"
#include "report/memory/advice.h"
#include "report/memory/report.h"
#include "rules/unknown_sizes.h"
#include "semantics/def_use.h"
#include "semantics/execution_order.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::size_t kMemoryInputsShown = 6;
constexpr std::size_t kPeakTensorsShown = 5;
constexpr std::size_t kBoundedTensorsShown = 3;
constexpr std::size_t kUnknownCausesShown = 6;
constexpr std::size_t kFigureNoteColumn = 32;

void appendBoundInputs(std::string& out, const Program& program, const Shapes& shapes) {
  const auto& inputs = shapes.inputs();
  const std::size_t shown = std::min(inputs.size(), kMemoryInputsShown);
  for (const VarId var : std::span(inputs).first(shown)) {
    appendWrapped(out += "  input ",
                  fmt::format("{}: {}", program[var].displayName(), formatTensor(shapes.fed(var))),
                  4);
  }
  if (shown < inputs.size()) out += fmt::format("  and {} more\n", inputs.size() - shown);
}

void appendFigure(std::string& out, std::string_view name, std::int64_t bytes,
                  std::string_view note) {
  out += fmt::format("  {:<17}{:>11}{}", name, formatBytes(bytes), note.empty() ? "" : "  ");
  appendWrapped(out, note, kFigureNoteColumn);
}

std::string planQuality(const Plan& plan) {
  if (plan.bytes == plan.lowerBound) return "No smaller arena can hold the tensors.";
  const double share =
      static_cast<double>(plan.bytes - plan.lowerBound) / static_cast<double>(plan.lowerBound);
  return fmt::format("This is {:.2f}% above the lower bound of {}.", std::max(0.01, 100 * share),
                     formatBytes(plan.lowerBound));
}

void appendBoldFigure(std::string& out, std::string_view name, std::int64_t bytes,
                      std::string_view note, const Style& style) {
  std::string line;
  appendFigure(line, name, bytes, note);
  line.pop_back();
  out += style.paint(style.bold, line) + '\n';
}

std::string budgetNote(const BudgetVerdict& budget) {
  const bool resident = budget.figure == BudgetFigure::Resident;
  std::string note = resident ? "The resident memory fits." : "The parameters and the peak fit.";
  if (budget.outcome == BudgetVerdict::Outcome::Missed)
    note = resident ? "The resident memory exceeds it." : "The parameters and the peak exceed it.";
  if (budget.outcome == BudgetVerdict::Outcome::Unknown) {
    note = fmt::format("It cannot be judged, because the {} is not known.",
                       resident ? "resident memory" : "peak");
  }
  std::string advice = budget.advice();
  if (advice.empty()) return note;
  advice.front() = static_cast<char>(std::toupper(advice.front()));
  return fmt::format("{} {}.", note, advice);
}

/// The figure that a deployer goes by, and the budget.
void appendHeadFigures(std::string& out, Facts& facts, const MemoryEstimate& estimate,
                       const Style& style) {
  const MemoryUsage& usage = estimate.usage;
  if (estimate.resident) {
    appendBoldFigure(out, "resident", estimate.resident->bytes(),
                     "Paddle's CPU predictor is expected to use this.", style);
  }
  std::string_view need = usage.boundedCount() > 0 ? "needs at most" : "needs";
  if (!usage.isComplete()) need = "needs at least";
  appendBoldFigure(out, need, usage.neededBytes(), "This is the parameters plus the peak.",
                   estimate.resident ? Style() : style);
  if (estimate.budget)
    appendFigure(out, "budget", estimate.budget->bytes, budgetNote(*estimate.budget));
  if (estimate.resident) return;
  appendWrapped(
      out += "\n  ",
      fmt::format("Resident memory is not estimated, because {}. The figures do not "
                  "include kernel workspace, freed memory that malloc holds, or Paddle itself.",
                  whyNoResidentMemory(facts, usage)),
      2);
}

void appendResidentParts(std::string& out, const ResidentMemory& resident) {
  const auto appendRow = [&](std::string_view name, std::string_view plain,
                             std::string_view byDefault) {
    out += fmt::format("  {:<28}{:>11}{:>13}\n", name, plain, byDefault);
  };
  const auto cell = [](std::int64_t bytes) { return bytes == 0 ? "-" : formatBytes(bytes); };
  appendRow("Resident memory", "plain", "default");
  for (const auto& name : kResidentParts) {
    appendRow(fmt::format("  {}", name.label), cell(resident.plain[name.part]),
              cell(resident.byDefault[name.part]));
  }
  appendRow("  total", cell(resident.plain.bytes()), cell(resident.byDefault.bytes()));
  out += "  The plain predictor has its IR passes and oneDNN switched off.\n";
}

void appendFigures(std::string& out, const MemoryEstimate& estimate) {
  const MemoryUsage& usage = estimate.usage;
  appendFigure(out, "parameters", usage.parameterBytes, "");
  if (usage.optimizerStateBytes > 0)
    appendFigure(out, "  optimizer state", usage.optimizerStateBytes,
                 "This is part of the parameters.");
  appendFigure(out, "with no freeing", usage.totalBytes,
               fmt::format("This is the sum of {}.", counted(usage.tensors.size(), "tensor")));
  if (usage.gradientBytes > 0)
    appendFigure(out, "  gradients", usage.gradientBytes, "These belong to the parameters.");
  appendFigure(out, usage.isComplete() ? "peak" : "peak, at least", usage.peakBytes(),
               "Each tensor is freed after its last use.");
  appendFigure(out, "planned arena", estimate.plan.bytes, planQuality(estimate.plan));
}

/// "relu (block 0, op 3) in the layer `/Net/Head/`, from net.py:30"
std::string opWithOrigin(Facts& facts, const Op& op) {
  std::string text = fmt::format("{} ({})", op.type, formatPlace({op.block.index(), op.index}));
  if (const auto& layer = facts.get<OpLayers>().of(op.id); !layer.name.empty())
    text += fmt::format(" {} the layer `{}`", layer.isNear ? "near" : "in", layer.name);
  if (const auto frame = userFrameOf(op))
    text += fmt::format(", from {}:{}", frame->file, frame->line);
  return text;
}

void appendPeak(std::string& out, Facts& facts, const MemoryUsage& usage) {
  std::vector<std::size_t> alive;
  for (std::size_t i = 0; i < usage.buffers.size(); ++i) {
    const Buffer& buffer = usage.buffers[i];
    if (buffer.bytes > 0 && buffer.first <= usage.peakStep && usage.peakStep <= buffer.last)
      alive.push_back(i);
  }
  std::ranges::sort(alive, {},
                    [&](std::size_t i) { return std::pair(-usage.buffers[i].bytes, i); });
  const Op& op = facts.program[facts.get<ExecutionOrder>().ops()[usage.peakStep]];
  appendWrapped(
      out += "  ",
      fmt::format("{} at {}. It consists of {}:",
                  usage.isComplete() ? "The peak is" : "The highest known use of memory is",
                  opWithOrigin(facts, op), counted(alive.size(), "tensor")),
      2);
  std::int64_t rest = usage.peakBytes();
  const std::size_t shown = std::min(alive.size(), kPeakTensorsShown);
  for (const std::size_t i : std::span(alive).first(shown)) {
    rest -= usage.buffers[i].bytes;
    appendWrapped(out += fmt::format("{:>12}  ", formatBytes(usage.buffers[i].bytes)),
                  fmt::format("{}: {}", facts.program[usage.tensors[i].var].displayName(),
                              formatTensor(*usage.tensors[i].value)),
                  16);
  }
  if (rest > 0) out += fmt::format("{:>12}  {} more\n", formatBytes(rest), alive.size() - shown);
}

void appendBounded(std::string& out, Facts& facts, const MemoryUsage& usage) {
  std::vector<std::string_view> names;
  for (const SizedTensor& tensor : usage.tensors) {
    if (tensor.bounded) names.push_back(facts.program[tensor.var].displayName());
  }
  std::string text = fmt::format(
      "The size of {} depends on the data or on a loop, so the figures use its upper bound.",
      quotedList(names, kBoundedTensorsShown));
  const VarId first = std::ranges::find(usage.tensors, true, &SizedTensor::bounded)->var;
  if (const OpId writer = facts.get<DefUse>().soleWriter(first)) {
    text += fmt::format(" `{}` is an output of {}.", names.front(),
                        opWithOrigin(facts, facts.program[writer]));
  }
  appendWrapped(out += "\n  ", text, 2);
}

void appendUnknown(std::string& out, Facts& facts, const MemoryUsage& usage, const Style& style) {
  const Program& program = facts.program;
  const std::string count = counted(usage.unknownCount(), "tensor");
  out += fmt::format("\n  {}\n", style.paint(style.yellow, "The figures do not include " + count +
                                                               " of unknown size:"));
  const std::size_t shown = std::min(usage.unknown.size(), kUnknownCausesShown);
  for (const UnknownGroup& group : std::span(usage.unknown).first(shown)) {
    std::vector<std::string_view> names;
    names.reserve(group.vars.size());
    for (const VarId var : group.vars) names.push_back(program[var].displayName());
    const UnknownExplained explained = explainUnknown(facts, usage, group);
    appendWrapped(out += "  - ", quotedList(names, 2) + ": " + explained.reason + '.', 4);
    if (!explained.flag.empty())
      appendWrapped(out += "    ", fmt::format("Give the size with `{}`.", explained.flag), 4);
  }
  if (shown < usage.unknown.size()) {
    out += fmt::format("  - `--format json` also lists {}.\n",
                       counted(usage.unknown.size() - shown, "more cause"));
  }
}

}  // namespace

std::string memoryText(Facts& facts, const MemoryEstimate& estimate, const Style& style) {
  const MemoryUsage& usage = estimate.usage;
  std::string out;
  appendBoundInputs(out, facts.program, usage.shapes);
  appendHeadFigures(out += '\n', facts, estimate, style);
  if (estimate.resident) appendResidentParts(out += '\n', *estimate.resident);
  if (usage.peakBytes() > 0) {
    out += '\n' + memoryChart(usage.aliveBytes, style) + '\n';
    appendPeak(out, facts, usage);
  }
  if (usage.boundedCount() > 0) appendBounded(out, facts, usage);
  if (!usage.unknown.empty()) appendUnknown(out, facts, usage, style);
  appendFigures(out += '\n', estimate);
  return out + adviceText(facts, style);
}

}  // namespace proglint
