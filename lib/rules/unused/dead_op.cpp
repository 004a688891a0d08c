#include <algorithm>

#include "ops/traits.h"
#include "rules/gates.h"
#include "support/text.h"

namespace proglint::rules::dead_op {
namespace {

/// The last op of the region's outermost block: where its work ends.
const Op& endOf(const Program& program, std::span<const OpId> region) {
  const BlockId outermost = program[region.front()].block;
  const auto last = std::find_if(region.rbegin(), region.rend(),
                                 [&](OpId op) { return program[op].block == outermost; });
  return program[*last];
}

/// A size, an index or a condition, as opposed to the model's data.
bool isBookkeeping(const Type& type) {
  constexpr std::int64_t kMostSizes = 9;
  return type.kind != VarKind::DenseTensor ||
         (!isFloatingPoint(type.dataType) && type.dims.size() <= 1 &&
          elementCount(type.dims).value_or(kMostSizes + 1) <= kMostSizes);
}

/// Paddle's own layers and its converter of Python leave constants, copies and sizes behind, and
/// compute a branch's condition again inside it. No line of the model's code would remove them.
bool isLeftByExporter(const Program& program, std::span<const OpId> region, const Op& last) {
  const auto givesBookkeeping = [&](const Op& op) {
    return !op.writes.empty() && isBookkeeping(program[op.writes.front()].type);
  };
  if (last.is(Trait::Compares) && program[last.block].owner && givesBookkeeping(last)) return true;
  return std::ranges::all_of(region, [&](OpId op) {
    return program[op].is(Trait::Glue) || givesBookkeeping(program[op]);
  });
}

void check(RuleContext& context) {
  const Program& program = context.program;
  const Liveness* liveness = livenessOrSkip(context);
  if (liveness == nullptr) return;
  for (const std::vector<OpId>& region : liveness->deadRegions()) {
    // What is left of a backward pass is training-op-in-inference's to report.
    const auto isExplained = [&](OpId op) {
      return program[op].is(Trait::Gradient) || context.hasErrorAt(program[op]);
    };
    if (std::ranges::any_of(region, isExplained)) continue;
    const Op& last = endOf(program, region);
    Finding finding = region.size() == 1
                          ? context.report("{} does not affect any output", last.type)
                          : context.report("{} and {} before it do not affect any output",
                                           last.type, counted(region.size() - 1, "op"));
    finding.at(last)
        .about(last.writes.empty() ? VarId() : last.writes.front())
        .detail("The result is computed on every run, unless a pass removes it, and never used.")
        .help("if it should be an output, fetch it; otherwise `proglint fix` removes it")
        .data("ops", region.size());
    if (isLeftByExporter(program, region, last)) {
      finding.severity(Severity::Note)
          .detail("Paddle's exporter leaves such ops behind, and they cost little.")
          .help("`proglint fix` removes it");
    }
    if (region.front() != last.id) finding.related(program[region.front()], "the first of them");
  }
}

}  // namespace

extern const Rule kRule{
    .name = "dead-op",
    .group = Group::Unused,
    .severity = Severity::Warning,
    .milder = Severity::Note,
    .summary = "An op of an export does not affect any output and has no side effect.",
    .why =
        "It costs time and memory, a converter must still support it, and it may be an output that "
        "was forgotten. Dead ops that feed one another are one finding. Ops that write a "
        "persistable variable, work in place, print or communicate are never dead. It is a note "
        "for what the exporter itself leaves: constants, copies, sizes and conditions.",
    .example = "`forward` computes a statistic for logging, and the export keeps its ops.",
    .remedy = "Remove it from the model's code, or run `proglint fix`.",
    .check = check,
};

}  // namespace proglint::rules::dead_op
