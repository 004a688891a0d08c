#include "semantics/kernel_choice.h"

#include <algorithm>

#include "ops/traits.h"
#include "support/sorted_rows.h"

namespace proglint {
namespace {

/// Of a list, the type that all members have.
DataType declaredElementType(const Type& type) {
  const auto members = type.members();
  if (members.empty()) return type.dataType;
  const auto differs = [&](const Type& member) { return member.dataType != members[0].dataType; };
  return std::ranges::any_of(members, differs) ? DataType::Unknown : members[0].dataType;
}

}  // namespace

bool passesTypesOn(const Op& op) {
  return op.is(Trait::Loop, Trait::SplitsList, Trait::TakesMember, Trait::Pops);
}

KernelChoice chooseKernel(const Program& program, const Op& op, const OpSchema& schema) {
  for (std::string_view names = schema.kernelChoosers; !names.empty();) {
    const std::string_view name = takeUntil(names, ',');
    const DataType named = dataTypeNamed(op.text(name).value_or(""));
    if (named != DataType::Unknown) return {named};
    const VarId operand = op.firstInput(name);
    if (!operand || program[operand].type.kind == VarKind::Null) continue;
    const DataType type = declaredElementType(program[operand].type);
    // A complex operand may win over the one that is asked.
    const bool mayBePromoted = std::ranges::any_of(op.reads, [&](VarId var) {
      return program[var].type.dataType > std::max(type, DataType::Float64);
    });
    return mayBePromoted ? KernelChoice() : KernelChoice{type, operand};
  }
  return {};
}

}  // namespace proglint
