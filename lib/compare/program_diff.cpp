#include "compare/program_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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

/// A hash of how the output is computed; 0 if that is not known.
std::uint64_t historyOf(const PortSignature& output, const OpGraph& graph) {
  if (!output.op || !graph.ground.sameFormat) return 0;
  for (const Terminal& input : graph.inputs(output.op)) {
    if (input.source) return graph.keys(input.source).history + input.sourceKey;
  }
  return 0;
}

/// Exporters name outputs by their position, so a swap shows only in what they are computed from.
std::vector<InterfaceChange> comparePorts(const ModelSignature& older, const OpGraph& oldGraph,
                                          const ModelSignature& newer, const OpGraph& newGraph) {
  std::vector<InterfaceChange> changes = compareSignatures(older, newer);
  if (std::ranges::any_of(changes, [](const InterfaceChange& one) {
        return one.side == "output" && one.kind == "moved";
      }))
    return changes;
  std::map<std::uint64_t, std::size_t> places;
  for (std::size_t place = 0; place < newer.outputs.size(); ++place)
    places.try_emplace(historyOf(newer.outputs[place], newGraph), place);
  for (std::size_t index = 0; index < std::min(older.outputs.size(), newer.outputs.size());
       ++index) {
    const PortSignature& was = older.outputs[index];
    const std::uint64_t history = historyOf(was, oldGraph);
    const auto place = places.find(history);
    if (history == 0 || place == places.end() ||
        history == historyOf(newer.outputs[index], newGraph))
      continue;
    const PortSignature& is = newer.outputs[place->second];
    if (is.name == was.name) continue;
    // Its other shape and type only follow from the swap.
    std::erase_if(changes, [&](const InterfaceChange& one) {
      return one.side == "output" && one.before && one.before->name == was.name;
    });
    changes.push_back({"output", "moved", true,
                       fmt::format("the result that output `{}` returned has moved from position "
                                   "{} to {}, and is now named `{}`",
                                   was.name, index, place->second, is.name),
                       was, is});
  }
  return changes;
}

}  // namespace

ProgramFigures::ProgramFigures(Facts& facts, const ShapeBindings& bindings)
    : parameterBytes(facts.get<Parameters>().totals.bytes) {
  const MemoryUsage usage(facts, bindings);
  checkBindings(facts.program, usage.shapes.inputs(), bindings);
  if (usage.isComplete()) peakBytes = usage.peakBytes();
}

ProgramDiff::ProgramDiff(Facts& older, Facts& newer, const ShapeBindings& bindings)
    : before(older.program),
      after(newer.program),
      acrossFormats(!haveOneFormat(before, after)),
      oldGraph_(before, {!acrossFormats, shareParameterNames(older, newer)}),
      newGraph_(after, oldGraph_.ground),
      alignment_(oldGraph_, newGraph_),
      ports(comparePorts(signatureOf(older), oldGraph_, signatureOf(newer), newGraph_)),
      sidecars(compareSidecars(older, newer)),
      parameters(older, newer, alignment_),
      ops(older, newer, alignment_, parameters),
      oldFigures(older, bindings),
      newFigures(newer, bindings) {}

bool ProgramDiff::isEmpty() const {
  return ports.empty() && sidecars.empty() && parameters.all.empty() && ops.removed.empty() &&
         ops.added.empty() && ops.attributes.empty() && ops.rewirings.empty() &&
         ops.relocated.empty() && ops.frees.empty();
}

}  // namespace proglint
