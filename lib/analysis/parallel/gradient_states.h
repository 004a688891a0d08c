#pragma once

#include <cstdint>
#include <vector>

#include "semantics/storage.h"

namespace proglint::parallel {

/// What a variable holds, as far as the exchange of gradients goes. With both ops set, a part
/// arrived after the reduction that was meant for it.
struct GradientState {
  /// An op that computed a part which the other devices have not seen.
  OpId local;
  /// A collective that the value, or the memory that holds it, has been through.
  OpId reduction;
  /// Where the late part arrived.
  VarId lateIn;
  /// The `coalesce_tensor` whose buffer the local part was in.
  OpId buffer;

  void join(const GradientState& other);
};

/// The state of each variable at one point of a step. A fused buffer and its members see each
/// other's writes, at a cost that does not depend on the number of members.
class GradientStates {
 public:
  GradientStates(const Program& program, const Storage& storage);

  [[nodiscard]] GradientState read(VarId var) const;
  void write(VarId var, GradientState state);

  /// Makes `fused` an empty buffer, which the following calls of addMember fill.
  void startBuffer(OpId op, VarId fused);
  void addMember(VarId member, const GradientState& state);
  [[nodiscard]] bool isFused(VarId var) const;

 private:
  using BufferId = Id<struct BufferTag>;

  struct Entry {
    GradientState state;
    std::uint64_t writtenAt = 0;
    /// The buffer that the variable is, or is a member of.
    BufferId buffer;
  };
  struct Buffer {
    OpId op;
    VarId fused;
    std::size_t members = 0;
    std::size_t localMembers = 0;
    GradientState lastLocal;
    OpId lastReduction;
  };

  const Storage& storage_;
  IdMap<VarId, Entry> entries_;
  std::vector<Buffer> buffers_;
  std::uint64_t clock_ = 0;
};

}  // namespace proglint::parallel
