#include "semantics/roles.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ops/traits.h"
#include "semantics/halves.h"
#include "semantics/interface.h"
#include "support/contains.h"

namespace proglint {
namespace {

struct OpCensus {
  bool forward = false;
  bool gradient = false;
  bool optimizer = false;
};

OpCensus takeCensus(const Program& program, const Roles& roles) {
  OpCensus census;
  for (const Op& op : program.ops) {
    const RoleMask role = roles.of(op.id).value_or(RoleMask());
    if (op.is(Trait::Optimizer)) {
      census.optimizer = true;
    } else if (op.is(Trait::Gradient) || role.has(RoleMask::Backward)) {
      census.gradient = true;
    } else if (role.isForward() && !op.reads.empty()) {
      census.forward = true;
    }
  }
  return census;
}

/// It fills persistable variables and needs nothing from outside.
bool onlyInitializes(const Program& program) {
  IdMap<VarId, bool> written(program.variables.size());
  bool fillsPersistable = false;
  for (const Op& op : program.topBlock().ops) {
    for (const VarId var : op.reads) {
      const Variable& read = program[var];
      if (read.type.holdsTensors() && !written[var] && !op.is(Trait::Communicates)) return false;
    }
    if (op.is(Trait::NoInstruction) && op.reads.empty()) continue;
    fillsPersistable = fillsPersistable || op.is(Trait::SetsParameter);
    for (const VarId var : op.writes) {
      written[var] = true;
      fillsPersistable = fillsPersistable || program[var].persistable;
    }
  }
  return fillsPersistable;
}

ProgramKind classify(Facts& facts, const Roles& roles, bool hasInterface) {
  const Program& program = facts.program;
  if (facts.get<Halves>().isOne) return ProgramKind::Partial;
  const OpCensus census = takeCensus(program, roles);
  if (census.gradient && census.optimizer && census.forward) return ProgramKind::Training;
  // Gradients alone do not make an export a training program: some models return them.
  const bool exported = program.isPir() ? !facts.get<Interface>().outputs.empty() : hasInterface;
  if (exported) return ProgramKind::Inference;
  if (census.gradient) return census.forward ? ProgramKind::Training : ProgramKind::Partial;
  if (census.optimizer) return ProgramKind::Partial;
  return onlyInitializes(program) ? ProgramKind::Startup : ProgramKind::Inference;
}

}  // namespace

bool RoleMask::isValid() const {
  constexpr std::array<std::int64_t, 10> kAccepted{
      0,    Backward,        Optimize,    Rpc, Dist, LearningRate, Optimize | LearningRate,
      Loss, Loss | Backward, NotSpecified};
  return contains(kAccepted, bits);
}

std::vector<std::string_view> RoleMask::names() const {
  constexpr auto kBitNames = std::to_array<std::pair<Bit, std::string_view>>({
      {Backward, "backward"},
      {Optimize, "optimize"},
      {Rpc, "rpc"},
      {Dist, "dist"},
      {LearningRate, "lr_sched"},
      {Loss, "loss"},
      {NotSpecified, "not_specified"},
  });
  std::vector<std::string_view> found;
  if (isForward()) found.emplace_back("forward");
  for (const auto& [bit, name] : kBitNames) {
    if (has(bit)) found.push_back(name);
  }
  return found;
}

std::string_view programKindName(ProgramKind kind) {
  constexpr std::array<std::string_view, 4> kKindNames{"inference", "training", "startup",
                                                       "partial"};
  return kKindNames[static_cast<std::size_t>(kind)];
}

Roles::Roles(Facts& facts) : masks_(facts.program.ops.size()) {
  const Program& program = facts.program;
  for (const Op& op : program.ops) {
    const auto bits = op.integer("op_role");
    // PIR writes -1 for an op that was given no role.
    if (!bits || (program.isPir() && *bits == -1)) continue;
    masks_[op.id] = RoleMask{*bits};
    any_ = true;
    if (!RoleMask{*bits}.has(RoleMask::Backward)) continue;
    const auto names = op.texts("op_role_var");
    for (std::size_t i = 0; i + 1 < names.size(); i += 2) {
      pairs_.push_back({op.id, names[i], names[i + 1], program.find(op.block, names[i]),
                        program.find(op.block, names[i + 1])});
    }
  }
  const auto& ports = facts.get<Interface>();
  const bool hasInterface = !ports.inputs.empty() || !ports.outputs.empty();
  kind_ = classify(facts, *this, hasInterface);
  // In PIR every program has inputs, and a rank's is dumped before anything is fetched from it.
  const bool isDumpOfRank = program.isPir() && program.has(Trait::Communicates);
  const bool fetchesLater = ports.outputs.empty() && (isDumpOfRank || facts.options.allowNoOutputs);
  isExport_ = kind_ == ProgramKind::Inference && hasInterface && !fetchesLater;
}

}  // namespace proglint
