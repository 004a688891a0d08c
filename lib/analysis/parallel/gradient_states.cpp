#include "analysis/parallel/gradient_states.h"

namespace proglint::parallel {

void GradientState::join(const GradientState& other) {
  if (lateIn) return;
  if (other.lateIn) {
    *this = other;
    return;
  }
  if (other.local) {
    local = other.local;
    buffer = other.buffer;
  }
  if (other.reduction) reduction = other.reduction;
}

GradientStates::GradientStates(const Program& program, const Storage& storage)
    : storage_(storage), entries_(program.variables.size()) {}

GradientState GradientStates::read(VarId var) const {
  var = storage_.tensor(var);
  const Entry& entry = entries_[var];
  if (!entry.buffer) return entry.state;
  const Buffer& buffer = buffers_[entry.buffer.index()];
  if (var == buffer.fused) {
    return buffer.localMembers > 0 ? buffer.lastLocal
                                   : GradientState{.reduction = buffer.lastReduction};
  }
  const Entry& whole = entries_[buffer.fused];
  return whole.writtenAt > entry.writtenAt ? whole.state : entry.state;
}

void GradientStates::write(VarId var, GradientState state) {
  var = storage_.tensor(var);
  if (!var) return;
  const GradientState before = read(var);
  if (state.local && !state.reduction) state.reduction = before.reduction;
  if (state.local && state.reduction && !state.lateIn) state.lateIn = var;
  Entry& entry = entries_[var];
  if (entry.buffer) {
    Buffer& buffer = buffers_[entry.buffer.index()];
    const bool whole = var == buffer.fused;
    if (whole) buffer.localMembers = 0;
    if (before.local && buffer.localMembers > 0) --buffer.localMembers;
    if (state.local) {
      state.buffer = buffer.op;
      buffer.lastLocal = state;
      buffer.localMembers += whole ? buffer.members : 1;
    }
    if (whole || state.reduction) buffer.lastReduction = state.reduction;
  }
  entry.state = state;
  entry.writtenAt = ++clock_;
}

void GradientStates::startBuffer(OpId op, VarId fused) {
  fused = storage_.tensor(fused);
  if (fused) entries_[fused] = {.buffer = BufferId(buffers_.size())};
  buffers_.push_back({op, fused});
}

void GradientStates::addMember(VarId member, const GradientState& state) {
  if (!member) return;
  entries_[storage_.tensor(member)] = {.buffer = BufferId(buffers_.size() - 1)};
  ++buffers_.back().members;
  write(member, state);
}

bool GradientStates::isFused(VarId var) const {
  return static_cast<bool>(entries_[storage_.tensor(var)].buffer);
}

}  // namespace proglint::parallel
