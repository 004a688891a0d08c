#include "compare/program_diff.h"

#include <algorithm>

#include "analysis/memory/bindings.h"
#include "analysis/memory/usage.h"
#include "semantics/format_rules.h"

namespace proglint {
namespace {

bool shareParameterNames(Facts& before, Facts& after) {
  const auto& older = before.get<Parameters>().all;
  const auto& newer = after.get<Parameters>().all;
  return std::ranges::includes(older, newer, {}, &Parameter::name, &Parameter::name) ||
         std::ranges::includes(newer, older, {}, &Parameter::name, &Parameter::name);
}

}  // namespace

ProgramFigures::ProgramFigures(Facts& facts, const ShapeBindings& bindings)
    : parameterBytes(facts.get<Parameters>().totals.bytes) {
  const MemoryUsage usage(facts, bindings);
  checkBindings(facts.program, usage.shapes.inputs(), bindings);
  if (usage.isExact()) peakBytes = usage.peakBytes();
}

ProgramDiff::ProgramDiff(Facts& older, Facts& newer, const ShapeBindings& bindings)
    : before(older.program),
      after(newer.program),
      acrossFormats(!haveOneFormat(before, after)),
      oldGraph_(before, {!acrossFormats, shareParameterNames(older, newer)}),
      newGraph_(after, oldGraph_.ground),
      alignment_(oldGraph_, newGraph_),
      ports(compareSignatures(signatureOf(older), signatureOf(newer))),
      parameters(older, newer, alignment_),
      ops(older, newer, alignment_, parameters),
      oldFigures(older, bindings),
      newFigures(newer, bindings) {}

bool ProgramDiff::isEmpty() const {
  return ports.empty() && parameters.all.empty() && ops.removed.empty() && ops.added.empty() &&
         ops.attributes.empty() && ops.rewirings.empty() && ops.relocated.empty() &&
         ops.frees.empty();
}

}  // namespace proglint
