#include "analysis/parallel/gradient_flow.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/parallel/gradient_trace.h"
#include "ops/traits.h"
#include "semantics/roles.h"

namespace proglint::parallel {
namespace {

/// A gradient with no optimizer op here, such as that of another rank's shard, is judged by what
/// it holds when the step ends.
std::vector<TracedUpdate> finalGradients(Facts& facts, const GradientTrace& trace) {
  IdMap<VarId, bool> updated(facts.program.variables.size());
  for (const Update& update : facts.get<Updates>().all) updated[update.parameter] = true;
  std::vector<TracedUpdate> found = trace.updates;
  for (const ParameterGradient& pair : facts.get<Roles>().pairs()) {
    if (updated[pair.parameter]) continue;
    found.push_back({{.gradient = pair.gradient}, trace.states.read(pair.gradient)});
  }
  return found;
}

/// A persistable tensor that is reduced and is nothing known may be a buffer that the startup
/// program made of some gradients.
VarId possibleBuffer(const Program& program, const GradientTrace& trace) {
  std::set<VarId> known;
  for (const auto& [update, state] : trace.updates)
    known.insert({update.parameter, update.gradient});
  for (const VarId var : trace.reducedState) {
    const Type& type = program[var].type;
    const bool scalar = !type.dims.empty() && elementCount(type.dims) == 1;
    if (isFloatingPoint(type.dataType) && !scalar && !known.contains(var)) return var;
  }
  return {};
}

std::string doubtAbout(const GradientFlow& flow, const Program& program,
                       const GradientTrace& trace) {
  if (trace.ownWeights) {
    return fmt::format("with {}, devices hold different parameters",
                       program[trace.ownWeights].type);
  }
  if (trace.hiddenShare) {
    return fmt::format("{} shares memory in a way that proglint cannot follow",
                       program[trace.hiddenShare].type);
  }
  if (const VarId buffer = possibleBuffer(program, trace)) {
    return fmt::format("`{}` may be a buffer that the startup program fused",
                       program[buffer].displayName());
  }
  // Stages reduce the parameters that they share, and split layers those that they replicate.
  const bool split = trace.pipelined || !trace.modelRings.empty();
  if (flow.reducedCount == 0 || (split && flow.reducedCount <= flow.unreduced.size())) {
    return "the model is split over the devices, so they hold different parameters";
  }
  return "";
}

/// Whether the type says that each of several ranks holds one term of a sum.
bool isPartial(const Distribution& distribution) {
  return std::ranges::any_of(distribution.partialAxes, [&](std::int64_t axis) {
    return axis >= 0 && axis < std::ssize(distribution.meshShape) &&
           distribution.meshShape[axis] > 1;
  });
}

/// Under automatic parallelism the types say which gradients are still to be summed.
void findPartialGradients(GradientFlow& flow, const Program& program, const GradientTrace& trace) {
  for (const auto& [update, state] : trace.updates) {
    const Distribution* distribution = program[update.gradient].type.distribution;
    if (state.reduction && !state.local) {
      flow.reduction = state.reduction;
      ++flow.reducedCount;
    } else if (state.local && distribution != nullptr && isPartial(*distribution)) {
      flow.unreduced.push_back(
          {{update}, state.local, {}, trace.states.read(update.gradient).reduction});
    }
  }
  if (!flow.unreduced.empty() && trace.hiddenShare) flow.doubt = doubtAbout(flow, program, trace);
}

}  // namespace

GradientFlow::GradientFlow(Facts& facts) {
  const Program& program = facts.program;
  const auto& updates = facts.get<Updates>().all;
  if (!updates.empty() && program[updates.front().parameter].type.distribution != nullptr) {
    findPartialGradients(*this, program, facts.get<GradientTrace>());
    return;
  }
  if (!program.has(Trait::Reduces)) return;
  const auto& trace = facts.get<GradientTrace>();
  const auto acrossReplicas = [&](OpId op) {
    return op && !trace.modelRings.contains(ringOf(program[op]));
  };
  // Local SGD averages the parameters in place of their gradients.
  const std::set<VarId> averaged(trace.reducedState.begin(), trace.reducedState.end());

  std::set<OpId> blamed;
  std::map<OpId, std::size_t> positionOfBuffer;
  for (const auto& [update, state] : finalGradients(facts, trace)) {
    const OpId late = state.local ? trace.states.read(update.gradient).reduction : OpId();
    const OpId own = state.reduction ? state.reduction : late;
    if (own) reduction = own;
    if (acrossReplicas(own)) ++reducedCount;
    if (!state.local) continue;
    if (acrossReplicas(state.reduction)) {
      if (blamed.insert(own).second) early.push_back({own, state.lateIn, state.local});
    } else if (update.op && !averaged.contains(update.parameter)) {
      std::size_t position = unreduced.size();
      if (state.buffer)
        position = positionOfBuffer.try_emplace(state.buffer, position).first->second;
      if (position == unreduced.size()) unreduced.push_back({{}, state.local, state.buffer, late});
      unreduced[position].updates.push_back(update);
    }
  }
  if (!reduction) unreduced.clear();
  if (!unreduced.empty()) doubt = doubtAbout(*this, program, trace);
}

}  // namespace proglint::parallel
