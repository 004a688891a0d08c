#include "analysis/memory/tensor_sizes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "semantics/def_use.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

void holdValue(TensorSize& size, const Shapes& shapes, const shapes::Tensor& value,
               shapes::Dim bytes) {
  if (!bytes.known()) {
    if (!size.unknown) size.unknown = shapes.why(bytes);
  } else if (size.largest == nullptr || bytes.value() > size.bytes) {
    size.largest = &value;
    size.bytes = bytes.value();
  }
}

}  // namespace

IdMap<VarId, TensorSize> tensorSizes(Facts& facts, const Shapes& shapes) {
  const Program& program = facts.program;
  const auto& storage = facts.get<Storage>();
  IdMap<VarId, TensorSize> sizes(program.variables.size());
  // Many results may share one long list that has more members than they declare.
  std::map<std::pair<const shapes::Tensor*, std::size_t>, shapes::Dim> sums;
  const auto sumOf = [&](std::span<const shapes::Tensor> members) {
    const auto [entry, isNew] = sums.try_emplace({members.data(), members.size()}, 0);
    for (const shapes::Tensor& member : members.first(isNew ? members.size() : 0))
      entry->second = entry->second + member.symbolicBytes();
    return entry->second;
  };
  const auto hold = [&](VarId var, const shapes::Tensor& value) {
    const auto named = storage.members(var);
    shapes::Dim bytes = value.symbolicBytes();
    const std::size_t declared = std::min<std::size_t>(named.size(), value.memberCount);
    for (std::size_t i = 0; i < declared; ++i) {
      if (!named[i]) bytes = bytes + value.members()[i].symbolicBytes();
    }
    if (declared < value.memberCount) bytes = bytes + sumOf(value.members().subspan(declared));
    holdValue(sizes[storage.memory(var)], shapes, value, bytes);
  };
  for (const Op& op : program.ops) {
    if (!shapes.reaches(op.block)) continue;
    for (std::size_t i = 0; i < op.writes.size(); ++i) hold(op.writes[i], shapes.result(op, i));
  }
  const auto& uses = facts.get<DefUse>();
  for (const Variable& var : program.variables) {
    if (var.declared() && shapes.reaches(var.block) && uses.writers(var.id).empty())
      hold(var.id, shapes.of(var.id));
  }
  return sizes;
}

}  // namespace proglint
