// Where the Engine's values start: inputs, parameters and declared types.

#include <algorithm>

#include "analysis/shapes/engine.h"
#include "analysis/weights/weights.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/interface.h"

namespace proglint::shapes {

// NOLINTNEXTLINE(misc-no-recursion): the members of a list have none of their own.
Tensor Engine::declared(const Type& type, Origin origin, std::uint64_t salt) {
  Tensor tensor{.kind = type.kind, .dataType = type.dataType, .rankOrigin = origin};
  if (type.kind == VarKind::Vector) {
    const auto members = arena().make<Tensor>(type.memberCount);
    for (std::size_t i = 0; i < members.size(); ++i) {
      members[i] = declared(type.members()[i], origin, (salt << 24U) + i + 1);
      members[i].trusted = false;
    }
    tensor.firstMember = members.data();
    tensor.memberCount = type.memberCount;
  }
  if (!type.hasShape || type.dims.size() > kMaxRank) return tensor;
  const auto dims = arena().make<Dim>(type.dims.size());
  for (std::size_t i = 0; i < dims.size(); ++i) {
    dims[i] = type.dims[i] >= 0 ? type.dims[i] : Dim::unknown(origin, salt * kMaxRank + i);
    if (seeksLargest) dims[i] = asDimension(dims[i]);
  }
  tensor.ranked = true;
  tensor.dims = dims;
  return tensor;
}

const Tensor* Engine::startingValue(VarId var) {
  const Variable& variable = program[var];
  Tensor tensor = declared(variable.type, Origin(Cause::Undescribed), var.index());
  // Before Paddle 2.5 had scalars, empty dims meant that they were not known.
  const bool hasScalars = formatRules(program).trustsDeclaredTypes || program.version >= 2'005'000;
  tensor.trusted = variable.persistable && (hasScalars || !tensor.dims.empty());
  if (variable.type.kind == VarKind::TensorArray && !variable.persistable) {
    tensor.values = arena().make<Dim>(1);
    tensor.trusted = true;
  }
  if (followsPath() && formatRules(program).declaresVariables && !variable.persistable &&
      !variable.needCheckFeed && variable.type.kind == VarKind::DenseTensor) {
    // A gradient op brings values into its block by name, and a caller feeds what nothing writes.
    const OpId owner = variable.block ? program[variable.block].owner : OpId();
    tensor.unwritten =
        (!owner || onlyRunsItsBlocks(program[owner])) && !facts.get<DefUse>().writers(var).empty();
  }
  return keep(tensor);
}

void Engine::bindInput(VarId var, bool trusted) {
  if (!var || isInput_[var]) return;
  isInput_[var] = true;
  shapes_.inputs_.push_back(var);
  Type type = program[var].type;
  for (const auto& [name, dims] : bindings_.inputs) {
    if (name != program[var].displayName()) continue;
    type.dims = dims;
    type.hasShape = true;
  }
  Tensor tensor = declared(type, Origin(Cause::Undescribed), var.index());
  const auto dims = arena().copy(tensor.dims);
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis].known()) continue;
    if (axis == 0 && bindings_.batch) {
      dims[axis] = *bindings_.batch;
      continue;
    }
    const auto number = static_cast<std::uint32_t>(shapes_.inputDims_.size());
    dims[axis] = Dim::unknown(Origin(Cause::Input, number));
    shapes_.inputDims_.push_back({.cause = Cause::Input, .input = var, .axis = axis});
    fixedInputDims_.push_back(false);
  }
  tensor.dims = dims;
  tensor.trusted = trusted;
  shapes_.values_[var] = shapes_.fed_[var] = keep(tensor);
}

void Engine::findInputs() {
  for (const Port& port : facts.get<Interface>().inputs) {
    // An old export may declare no dims for an input, which then takes any.
    const Variable& input = program[port.var];
    bindInput(port.var, formatRules(program).trustsDeclaredTypes || input.needCheckFeed ||
                            !input.type.dims.empty());
  }
  if (!formatRules(program).declaresVariables || !shapes_.inputs_.empty()) return;
  IdMap<VarId, bool> written(program.variables.size());
  for (const Op& op : program.ops) {
    for (const VarId var : op.writes) written[var] = written[var] || !op.is(Trait::Reader);
  }
  for (const Op& op : program.ops) {
    for (const VarId var : op.reads) {
      const Variable& variable = program[var];
      if (!written[var] && !variable.persistable && variable.block == program.topBlock().id &&
          variable.type.kind == VarKind::DenseTensor) {
        bindInput(var, variable.needCheckFeed);
      }
    }
  }
}

void Engine::bindParameters() {
  for (const StoredParameter& stored : facts.get<Weights>().stored) {
    if (stored.fit != Fit::OtherShape && stored.fit != Fit::OtherType) continue;
    Tensor tensor = *startingValue(stored.parameter.var);
    tensor.trusted = false;
    shapes_.values_[stored.parameter.var] = keep(tensor);
  }
  for (const auto& [var, type] : bindings_.parameters) {
    shapes_.values_[var] = keep(declared(type, Origin(Cause::Undescribed), var.index()));
  }
}

void Engine::runInput(const Op& op) {
  if (op.is(Trait::Named) && op.text("name") == "" && !op.writes.empty()) {
    for (const Use& use : facts.get<DefUse>().readers(op.writes.front())) {
      if (!program[use.op].is(Trait::InPlace)) continue;
      Call(*this, op).refuse("name", "has an empty name, so {} cannot change it in place",
                             program[use.op].type);
    }
  }
  for (std::size_t i = 0; i < op.writes.size(); ++i) {
    setResult(op, i, valueOf(op.writes[i]));
  }
}

}  // namespace proglint::shapes
