#include "analysis/memory/tensor_sizes.h"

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
  const auto hold = [&](VarId var, const shapes::Tensor& value) {
    const auto named = storage.members(var);
    shapes::Dim bytes = value.symbolicBytes();
    for (std::size_t i = 0; i < value.memberCount; ++i) {
      if (i >= named.size() || !named[i]) bytes = bytes + value.members()[i].symbolicBytes();
    }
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
