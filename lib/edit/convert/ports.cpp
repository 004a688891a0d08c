#include <fmt/format.h>

#include <utility>

#include "edit/convert/converter.h"
#include "ops/traits.h"
#include "semantics/interface.h"
#include "support/contains.h"

namespace proglint {
namespace {

std::string_view nameGivenBy(const Op& op) {
  for (const std::string_view attribute : {"name", "parameter_name", "output_name"}) {
    const auto name = op.text(attribute);
    if (!name) continue;
    if (isOneOf(*name, {"", "feed", "fetch", kEmptyVarName})) {
      throw NoEquivalent{fmt::format("has the name `{}`, which a ProgramDesc cannot use", *name)};
    }
    return *name;
  }
  throw NoEquivalent{"has no name"};
}

NoEquivalent nameIsTaken(std::string_view name) {
  return {fmt::format("shares the name `{}` with another input, output or parameter", name)};
}

}  // namespace

Ref Converter::namedVariable(std::string_view name, const Type& type) {
  const Ref var(draft_.variables.size());
  draft_.variables.push_back(
      {.name = std::string(name), .type = type, .block = BlockId(0), .named = true});
  return named_[name] = var;
}

void Converter::convertSource(const Op& op) {
  if (op.writes.size() != 1) throw NoEquivalent{"lacks a result"};
  const Variable& value = program_[op.writes.front()];
  const std::string_view name = nameGivenBy(op);
  if (const auto known = named_.find(name); known != named_.end()) {
    if (!value.persistable || !draft_[known->second].persistable) throw nameIsTaken(name);
    bindings_[value.id] = {known->second};
    return;
  }
  const Ref var = namedVariable(name, value.type);
  draft_[var].persistable = value.persistable;
  draft_[var].fed = op.is(Trait::Feed) && !value.persistable;
  draft_[var].empty = draft_[var].fed && contains(value.type.dims, 0);
  bindings_[value.id] = {var};
}

void Converter::convertSink(const Op& op) {
  if (op.reads.size() != 1) throw NoEquivalent{"does not have exactly one operand"};
  const std::string_view name = nameGivenBy(op);
  const Ref value = single(op.reads.front());
  DraftVariable& held = draft_[value];
  const auto known = named_.find(name);
  Ref port = value;
  if (known != named_.end()) {
    port = known->second;
    const bool isStored = op.is(Trait::SetsParameter) && draft_[port].persistable;
    if ((port != value || held.overwritten) && !isStored) throw nameIsTaken(name);
  } else if (held.named || held.overwritten || held.block != BlockId(0) ||
             held.type.kind != VarKind::DenseTensor) {
    port = namedVariable(name, held.type);
  } else {
    held.name = name;
    held.named = true;
    named_[name] = value;
  }
  if (port != value) draft_.assign(value, port);
  if (op.is(Trait::SetsParameter)) draft_[port].persistable = true;
  for (const VarId result : op.writes) bindings_[result] = {port};
}

void Converter::addFeedsAndFetches() {
  const auto& ports = facts_.get<Interface>();
  const auto holder = [&](std::string_view name, VarKind kind) {
    const Ref var = namedVariable(name, {.kind = kind});
    draft_[var].persistable = true;
    return var;
  };
  std::vector<DraftOp>& ops = draft_.blocks.front().ops;
  std::vector<DraftOp> body = std::exchange(ops, {});
  std::int64_t column = 0;
  const Ref feeds = ports.inputs.empty() ? Ref() : holder("feed", VarKind::FeedList);
  for (const Port& input : ports.inputs) {
    draft_.origin = input.op;
    draft_.add({"feed", {{"X", {feeds}}}, {{"Out", {single(input.var)}}}}, {{"col", column++}});
  }
  std::ranges::move(body, std::back_inserter(ops));
  column = 0;
  const Ref fetches = ports.outputs.empty() ? Ref() : holder("fetch", VarKind::FetchList);
  for (const Port& output : ports.outputs) {
    draft_.origin = output.op;
    draft_.add({"fetch", {{"X", {named_.at(output.name)}}}, {{"Out", {fetches}}}},
               {{"col", column++}});
  }
}

}  // namespace proglint
