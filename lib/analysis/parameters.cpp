#include "analysis/parameters.h"

#include <algorithm>

#include "support/checked.h"
#include "support/contains.h"

namespace proglint {
namespace {

bool isStoredKind(VarKind kind) {
  return kind != VarKind::FeedList && kind != VarKind::FetchList && kind != VarKind::Reader &&
         kind != VarKind::Raw;
}

/// Paddle saves the persistable variables of every block, read or not.
std::vector<Parameter> persistableVariables(const Program& program) {
  std::vector<Parameter> found;
  for (const Block& block : program.blocks) {
    for (const VarId id : block.variables) {
      const Variable& var = program[id];
      if (var.persistable && !var.supersededBy && isStoredKind(var.type.kind)) {
        found.push_back({var.name, id, OpId()});
      }
    }
  }
  return found;
}

std::vector<Parameter> persistableValues(const Program& program) {
  std::vector<bool> defines;
  for (const std::string_view type : program.opTypes) {
    defines.push_back(isOneOf(type, {"builtin.parameter", "pd_op.data"}));
  }
  std::vector<Parameter> found;
  for (const Op& op : program.ops) {
    if (!defines[op.typeIndex] || op.writes.empty()) continue;
    const Variable& value = program[op.writes.front()];
    if (value.persistable) found.push_back({value.displayName(), value.id, op.id});
  }
  return found;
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

Parameters::Parameters(Facts& facts)
    : all(facts.program.isPir() ? persistableValues(facts.program)
                                : persistableVariables(facts.program)) {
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
