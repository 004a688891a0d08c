#include "semantics/parameters.h"

#include <algorithm>

#include "ops/traits.h"
#include "support/checked.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// Paddle saves the persistable variables of every block, read or not.
void collectPersistableVariables(const Program& program, Parameters& parameters) {
  for (const Variable& var : program.variables) {
    if (!var.persistable || var.supersededBy) continue;
    switch (var.type.kind) {
      case VarKind::DenseTensor:
      case VarKind::SelectedRows:
      case VarKind::Vocab:
        parameters.all.push_back({var.name, var.id, OpId()});
        break;
      case VarKind::TensorArray:
      case VarKind::StepScopes:
      case VarKind::RankTable:
        // Paddle Lite declares these two as tensor arrays.
        if (!isOneOf(var.name, {"feed", "fetch"})) parameters.unloadable.push_back(var.id);
        break;
      default:
        break;
    }
  }
}

void collectPersistableValues(const Program& program, Parameters& parameters) {
  for (const Op& op : program.ops) {
    if (!op.is(Trait::Parameter, Trait::Feed) || op.writes.empty()) continue;
    const Variable& value = program[op.writes.front()];
    if (value.persistable) parameters.all.push_back({value.displayName(), value.id, op.id});
  }
}

}  // namespace

void ParameterTotals::add(const Type& type) {
  ++count;
  const auto size = byteSize(type);
  if (!size) {
    ++unsized;
    return;
  }
  bytes = saturatingAdd(bytes, *size);
  elements = saturatingAdd(elements, elementCount(type.dims).value_or(0));
}

Parameters::Parameters(Facts& facts) {
  facts.program.isPir() ? collectPersistableValues(facts.program, *this)
                        : collectPersistableVariables(facts.program, *this);
  // Paddle writes a block's variables in this order already.
  if (!std::ranges::is_sorted(all, {}, &Parameter::name)) {
    std::ranges::stable_sort(all, {}, &Parameter::name);
  }
  all.erase(std::ranges::unique(all, {}, &Parameter::name).begin(), all.end());
  for (const Parameter& parameter : all) totals.add(facts.program[parameter.var].type);
}

const Parameter* Parameters::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(all, name, {}, &Parameter::name);
  return found != all.end() && found->name == name ? &*found : nullptr;
}

}  // namespace proglint
