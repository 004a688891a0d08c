#include "compare/op_graph.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/operands.h"

namespace proglint {
namespace {

/// Only equality of keys matters, so they may differ between systems.
std::uint64_t keyOfText(std::string_view text) { return std::hash<std::string_view>()(text); }

std::uint64_t mixKeys(std::uint64_t left, std::uint64_t right) {
  std::uint64_t mixed = (left + 1) * 0x9E3779B97F4A7C15U + right;
  mixed = (mixed ^ mixed >> 32U) * 0xD6E8FEB86659FD93U;
  return mixed ^ mixed >> 32U;
}

std::uint64_t keyOfAttribute(const Attribute& attribute) {
  std::uint64_t key = keyOfText(attribute.name);
  for (const std::int64_t value : attribute.integers()) key = mixKeys(key, value);
  for (const double value : attribute.reals())
    key = mixKeys(key, std::bit_cast<std::uint64_t>(value));
  for (const std::string_view value : attribute.texts()) key = mixKeys(key, keyOfText(value));
  return key;
}

}  // namespace

OpGraph::OpGraph(const Program& loaded, CommonGround shared)
    : program(loaded), ground(shared), keys_(loaded.ops.size()), parts_(loaded.ops.size()) {
  std::vector<std::uint64_t> typeKeys(program.opTypes.size());
  std::vector<OpPart> typeParts(typeKeys.size());
  std::size_t terminalCount = 0;
  for (const Op& op : program.ops) {
    if (typeKeys[op.typeIndex] == 0) {
      typeParts[op.typeIndex] = partOf(op, !ground.sameFormat);
      typeKeys[op.typeIndex] =
          ground.sameFormat ? keyOfText(op.type) : keyOfText(formatFreeName(op));
    }
    parts_[op.id] = typeParts[op.typeIndex];
    terminalCount += op.reads.size() + op.writes.size();
  }
  if (ground.sameFormat) {
    terminals_.reserve(terminalCount);
    for (const Op& op : program.ops) {
      addTerminals(op, op.inputs);
      addTerminals(op, op.outputs);
    }
    findSources();
  } else {
    addParameterTerminals();
  }
  for (const Op& op : program.ops) makeKeys(op, typeKeys[op.typeIndex]);
}

void OpGraph::addParameterTerminals() {
  IdMap<VarId, VarId> reshapedFrom(program.variables.size());
  for (const Op& op : program.ops) {
    // PIR reshapes a convolution's bias, where a ProgramDesc gives the addition an axis.
    if (op.is(Trait::Reshapes) && !op.writes.empty() && program[operand(op, "X")].persistable) {
      reshapedFrom[op.writes.front()] = operand(op, "X");
      parts_[op.id] = OpPart::Glue;
    }
    for (const VarId read : part(op.id) == OpPart::Work ? op.reads : std::span<const VarId>()) {
      const Variable& var = program[read && reshapedFrom[read] ? reshapedFrom[read] : read];
      if (!var.persistable) continue;
      // The `w_0` of `linear_3.w_0` says what the parameter is to its layer.
      const std::string_view name = var.displayName();
      terminals_.push_back({.key = keyOfText(name.substr(name.rfind('.') + 1)), .var = var.id});
    }
    std::ranges::stable_sort(std::span(terminals_).subspan(starts_.back()), {}, &Terminal::key);
    starts_.insert(starts_.end(), 2, terminals_.size());
  }
}

void OpGraph::addTerminals(const Op& op, std::span<const Slot> slots) {
  for (std::uint32_t index = 0; index < slots.size(); ++index) {
    const Slot& slot = slots[index];
    // Such a list is in the order of a Python set.
    if (repeatsBlockUses(program, op, slot)) continue;
    std::uint64_t key = keyOfText(slot.name);
    for (const VarId var : slot.vars) {
      if (var) terminals_.push_back({.key = key, .slot = index, .var = var});
      ++key;
    }
  }
  std::ranges::sort(std::span(terminals_).subspan(starts_.back()), {}, &Terminal::key);
  starts_.push_back(terminals_.size());
}

void OpGraph::findSources() {
  IdMap<VarId, std::pair<OpId, std::uint64_t>> writers(program.variables.size());
  // What only a sub-block or a later iteration writes comes from its first writer.
  for (const Op& op : program.ops) {
    for (const Terminal& output : outputs(op.id)) {
      if (!program[output.var].persistable && !writers[output.var].first)
        writers[output.var] = {op.id, output.key};
    }
  }
  for (const Op& op : program.ops) {
    const std::size_t first = 2 * std::size_t{op.id.index()};
    for (std::size_t at = starts_[first]; at < starts_[first + 1]; ++at) {
      Terminal& input = terminals_[at];
      std::tie(input.source, input.sourceKey) = writers[input.var];
    }
    for (const Terminal& output : outputs(op.id)) writers[output.var] = {op.id, output.key};
  }
}

std::uint64_t OpGraph::keyOfNamed(const Variable& var) const {
  if (!var.persistable) return keyOfText(var.displayName());
  std::uint64_t key = ground.sameNames ? keyOfText(var.displayName()) : 1;
  for (const std::int64_t dim : var.type.dims) key = mixKeys(key, dim);
  return key;
}

void OpGraph::makeKeys(const Op& op, std::uint64_t typeKey) {
  OpKeys& keys = keys_[op.id];
  keys.type = typeKey;
  if (const OpId owner = program[op.block].owner; owner && ground.sameFormat) {
    const bool inFirstBlock = program[owner].subBlocks.front() == op.block;
    keys.type = mixKeys(typeKey + (inFirstBlock ? 1 : 2), keyOfText(program[owner].type));
  }
  // Sums, since the order of attributes and slots means nothing.
  std::uint64_t attributes = 0;
  std::uint64_t names = 0;
  std::uint64_t origins = 0;
  for (const Terminal& input : inputs(op.id)) {
    const std::uint64_t name = program[input.var].persistable ? keyOfNamed(program[input.var]) : 0;
    const std::uint64_t origin = input.source ? keys_[input.source].history : name;
    names += name;
    origins += mixKeys(input.key, mixKeys(origin, input.sourceKey));
  }
  if (part(op.id) == OpPart::Source) {
    origins = names = op.writes.empty() ? 0 : keyOfNamed(program[op.writes.front()]);
  } else if (ground.sameFormat) {
    for (const Attribute& attribute : op.attributes) {
      if (bearsOnBehavior(op, attribute)) attributes += keyOfAttribute(attribute);
    }
  }
  if (part(op.id) == OpPart::Fetch) names = mixKeys(0, op.integer("col").value_or(0));
  keys.withAttributes = mixKeys(keys.type, attributes);
  keys.landmark = names == 0 ? 0 : mixKeys(keys.type, names);
  keys.history = ground.sameFormat ? mixKeys(keys.withAttributes, origins) : 0;
}

}  // namespace proglint
