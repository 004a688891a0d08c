#include "edit/fixes/safe_fixes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/flow/liveness.h"
#include "ops/traits.h"
#include "rules/gates.h"
#include "rules/registry.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/parameters.h"
#include "support/contains.h"

namespace proglint {
namespace {

constexpr std::string_view kTrainingOps = "training-op-in-inference";

/// What the ops of a block with no owner name. The predictor still builds a graph of such a block,
/// and can crash if the op that wrote one of these is gone.
IdMap<VarId, bool> namedInStrandedBlocks(const Program& program) {
  IdMap<VarId, bool> named(program.variables.size());
  for (const Block& block : program.blocks) {
    if (block.ops.empty() || program.enclosingOp(block.ops.front().id, program.topBlock().id)) {
      continue;
    }
    for (const Op& op : block.ops) {
      for (const VarId var : op.reads) named[var] = static_cast<bool>(var);
      for (const VarId var : op.writes) named[var] = static_cast<bool>(var);
    }
  }
  return named;
}

/// Persistable declarations of one name share their storage, and the predictor loads only those
/// of block 0, so they go together or not at all.
std::vector<VarId> wholeParameters(const Program& program, std::vector<VarId> unused) {
  if (!formatRules(program).declaresVariables || program.blocks.size() == 1) return unused;
  std::map<std::string_view, std::int64_t> stillDeclared;
  for (const VarId var : unused) --stillDeclared[program[var].name];
  for (const Variable& var : program.variables) {
    if (!var.persistable || var.supersededBy) continue;
    if (const auto entry = stillDeclared.find(var.name); entry != stillDeclared.end()) {
      ++entry->second;
    }
  }
  std::erase_if(unused, [&](VarId var) { return stillDeclared[program[var].name] > 0; });
  return unused;
}

/// The predictor and `paddle.jit.load` fail on a weights file with no record.
void spareLastParameter(Facts& facts, std::vector<VarId>& unused) {
  const Program& program = facts.program;
  const std::vector<Parameter>& all = facts.get<Parameters>().all;
  const auto isUnused = [&](const Parameter& one) {
    return std::ranges::binary_search(unused, one.var);
  };
  if (all.empty() || !std::ranges::all_of(all, isUnused)) return;
  const auto smallest = std::ranges::min_element(
      all, {}, [&](const Parameter& one) { return byteSize(program[one.var].type); });
  std::erase_if(unused, [&](VarId var) { return program[var].displayName() == smallest->name; });
}

std::string_view firstName(const Program& program, std::span<const VarId> vars) {
  return vars.empty() || !vars.front() ? "" : program[vars.front()].displayName();
}

}  // namespace

SafeFixes::SafeFixes(Facts& input, std::span<const Diagnostic> findings, const FilePolicy& policy,
                     const Settings& settings)
    : settings_(settings),
      misleading_(ruleThatMisleadsLiveness(findings)),
      structureIsBroken_(structureIsBroken(findings)),
      keepsTrainingOps_(!isOn(kTrainingOps)) {
  if (!policy.config) return;
  for (const Suppression& suppression : policy.config->suppressions) {
    if (suppression.coversPath(policy.names.inConfig)) suppressions_.push_back(&suppression);
  }
  const auto keep = [&](std::span<const VarId> vars) {
    for (const VarId var : vars) keptNames_.emplace(input.program[var].displayName());
  };
  for (const Diagnostic& found : findings) {
    if (!isSuppressed(found.rule, found.opType, found.variable)) continue;
    if (found.rule == "unused-parameter") keep(input.get<Liveness>().unusedParameters());
    if (found.rule == "unused-variable") keep(input.get<Liveness>().unusedVariables());
    if (found.rule == kTrainingOps) keepsTrainingOps_ = true;
  }
}

bool SafeFixes::needsFindingsOf(const Rule& rule) {
  return isOneOf(rule.name, {"unused-parameter", "unused-variable", kTrainingOps});
}

bool SafeFixes::isOn(std::string_view rule) const { return settings_.isOn(*findRule(rule)); }

bool SafeFixes::isSuppressed(std::string_view rule, std::string_view opType,
                             std::string_view variable) const {
  return std::ranges::any_of(suppressions_, [&](const Suppression* suppression) {
    return suppression->coversFinding(
        {.rule = rule, .opType = std::string(opType), .variable = std::string(variable)});
  });
}

bool SafeFixes::stripsCallStacks() const {
  return isOn("debug-info") && !isSuppressed("debug-info", "", "");
}

std::vector<const UnusedInput*> SafeFixes::inputs(Facts& facts) const {
  std::vector<const UnusedInput*> removed;
  if (!isOn("unused-input")) return removed;
  for (const UnusedInput& unused : facts.get<UnusedInputs>().all) {
    if (unused.removable && !isSuppressed("unused-input", facts.program[unused.op].type,
                                          firstName(facts.program, unused.slot->vars))) {
      removed.push_back(&unused);
    }
  }
  return removed;
}

std::vector<OpId> SafeFixes::deadOps(Facts& facts) const {
  std::vector<OpId> removed;
  if (!misleading_.empty() || !isOn("dead-op")) return removed;
  const Program& program = facts.program;
  const IdMap<VarId, bool> stranded = namedInStrandedBlocks(program);
  const auto mustStay = [&](OpId id) {
    const Op& op = program[id];
    return std::ranges::any_of(op.writes, [&](VarId var) { return stranded[var]; }) ||
           (keepsTrainingOps_ && op.is(Trait::Gradient)) ||
           isSuppressed("dead-op", op.type, firstName(program, op.writes));
  };
  for (const std::vector<OpId>& region : facts.get<Liveness>().deadRegions()) {
    if (std::ranges::none_of(region, mustStay))
      removed.insert(removed.end(), region.begin(), region.end());
  }
  return removed;
}

std::vector<VarId> SafeFixes::unwantedParameters(Facts& facts) const {
  if (!misleading_.empty() || !isOn("unused-parameter")) return {};
  const Program& program = facts.program;
  std::vector<VarId> unused = facts.get<Liveness>().unusedParameters();
  std::erase_if(unused, [&](VarId var) {
    const OpId definition = facts.get<DefUse>().soleWriter(var);
    const std::string_view name = program[var].displayName();
    return keptNames_.contains(name) ||
           isSuppressed("unused-parameter", definition ? program[definition].type : "", name);
  });
  return unused;
}

std::vector<VarId> SafeFixes::parameters(Facts& facts) const {
  std::vector<VarId> unused = wholeParameters(facts.program, unwantedParameters(facts));
  std::ranges::sort(unused);
  spareLastParameter(facts, unused);
  return unused;
}

std::vector<VarId> SafeFixes::variables(Facts& facts) const {
  if (structureIsBroken_ || !isOn("unused-variable")) return {};
  std::vector<VarId> unused = facts.get<Liveness>().unusedVariables();
  std::erase_if(unused, [&](VarId var) {
    const std::string_view name = facts.program[var].name;
    return keptNames_.contains(name) || isSuppressed("unused-variable", "", name);
  });
  return unused;
}

}  // namespace proglint
