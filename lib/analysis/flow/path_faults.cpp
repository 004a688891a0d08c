#include "analysis/flow/path_faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/memory/estimate.h"
#include "analysis/shapes/stale_declarations.h"
#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"

namespace proglint {
namespace {

std::optional<ShapeProblem> firstFaultIn(const Shapes& inferred) {
  const auto found = std::ranges::find_if(inferred.problems(), [](const ShapeProblem& problem) {
    return problem.kind != ShapeProblem::Kind::Baked && !problem.unlessFedOtherwise;
  });
  return found == inferred.problems().end() ? std::nullopt : std::optional(*found);
}

/// A ProgramDesc spells the two sides of a branch as two ops, and the second negates the condition.
bool negatesEarlier(Facts& facts, VarId condition, const std::vector<ProgramPath>& paths) {
  const OpId writer = facts.get<DefUse>().soleWriter(condition);
  const auto sources = writer ? facts.program[writer].reads : std::span<const VarId>();
  return std::ranges::any_of(paths, [&](const ProgramPath& path) {
    return path.condition == condition || (sources.size() == 1 && path.condition == sources[0]);
  });
}

/// Each costs a pass over the program, so a longer program gets fewer.
std::vector<ProgramPath> pathsWorthTrying(Facts& facts, const Shapes& inferred) {
  constexpr std::size_t kMostOpsVisited = 2'000;
  const Program& program = facts.program;
  std::vector<ProgramPath> paths;
  if (program.blocks.size() == 1) return paths;
  if (program.has(Trait::Loop)) paths.emplace_back();
  for (const Op& op : program.topBlock().ops) {
    if ((paths.size() + 2) * program.ops.size() > kMostOpsVisited) break;
    const VarId condition = op.is(Trait::Branch) ? conditionOf(op) : VarId();
    if (!condition || negatesEarlier(facts, condition, paths)) continue;
    // Where sizes choose the side, each side is sound only for its own.
    const shapes::DimSpan truth = inferred.of(condition).values;
    if (!truth.empty() && (truth[0].known() || truth[0].origin().cause() == shapes::Cause::Input))
      continue;
    paths.insert(paths.end(), {{condition, true}, {condition, false}});
  }
  return paths;
}

/// The next run starts from what this one leaves in the persistable variables.
std::optional<ShapeProblem> faultOfSecondRun(Facts& facts, const Shapes& inferred,
                                             ShapeBindings bindings) {
  if (!formatRules(facts.program).declaresVariables) return std::nullopt;
  Arena arena;
  for (const Variable& var : facts.program.variables) {
    if (!var.persistable || var.type.kind != VarKind::DenseTensor) continue;
    const shapes::Tensor& left = inferred.of(var.id);
    if (!left.trusted || !left.ranked || !contradicts(left, var.type)) continue;
    const auto dims = arena.make<std::int64_t>(left.rank());
    std::ranges::transform(left.dims, dims.begin(), &shapes::Dim::value);
    bindings.parameters.emplace_back(
        var.id, Type{.kind = left.kind, .dataType = left.dataType, .hasShape = true, .dims = dims});
  }
  if (bindings.parameters.empty()) return std::nullopt;
  auto fault = firstFaultIn(Shapes(facts, bindings));
  if (fault) fault->message += ", when the program runs again";
  return fault;
}

}  // namespace

PathFaults::PathFaults(Facts& facts) {
  const auto& atAnySize = facts.get<Shapes>();
  if (firstFaultIn(atAnySize)) return;
  const bool sized = givesSizes(facts.options);
  const Shapes& inferred = sized ? facts.get<SizedRun>().usage.shapes : atAnySize;
  if (firstFaultIn(inferred)) return;
  ShapeBindings bindings = sized ? facts.get<SizedRun>().bindings : ShapeBindings();
  first = faultOfSecondRun(facts, inferred, bindings);
  for (const ProgramPath& path : pathsWorthTrying(facts, inferred)) {
    if (first) return;
    bindings.path = path;
    first = firstFaultIn(Shapes(facts, bindings));
    if (first && path.condition) {
      first->message +=
          fmt::format(", when `{}` is {}", facts.program[path.condition].displayName(), path.holds);
    }
  }
}

}  // namespace proglint
