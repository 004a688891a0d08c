#include "edit/convert/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "edit/attribute_values.h"

namespace proglint {
namespace {

template <class Visit>
void forEachRef(const std::vector<DraftSlot>& slots, Visit visit) {
  for (const DraftSlot& slot : slots) std::ranges::for_each(slot.vars, visit);
}

template <class Visit>
void forEachRead(const DraftOp& op, Visit visit) {
  forEachRef(op.inputs, visit);
  forEachRef(op.variableAttributes, visit);
}

}  // namespace

Ref Draft::temporary(std::string_view stem, const Type& type) {
  const Ref var(variables.size());
  std::string name = fmt::format("{}_{}.tmp", stem, var.index());
  while (reserved_.contains(name)) name += '_';
  variables.push_back({.name = std::move(name), .type = type, .block = block});
  return var;
}

Type Draft::tensor(DataType dataType, std::span<const std::int64_t> dims) {
  return {.kind = VarKind::DenseTensor,
          .dataType = dataType,
          .hasShape = true,
          .dims = arena.copy(dims)};
}

const OpForm& Draft::form(std::string_view type) {
  const OpForm* found = forms.find(type);
  if (found != nullptr) return *found;
  throw NoEquivalent{fmt::format("has no counterpart in Paddle {}", forms.release.name)};
}

void Draft::add(DraftOp op, std::initializer_list<Setting> settings) {
  const OpForm& known = form(op.type);
  for (const Setting& setting : settings) {
    const auto attribute = known.typed(setting, arena);
    if (!attribute) {
      throw NoEquivalent{
          fmt::format("has a value that `{}` of `{}` cannot hold", setting.name, op.type)};
    }
    op.attributes.push_back(*attribute);
  }
  known.complete(op.attributes);
  for (const DraftSlot& slot : op.variableAttributes) {
    std::erase_if(op.attributes, [&](const Attribute& one) { return one.name == slot.name; });
  }
  op.origin = origin;
  blocks[block.index()].ops.push_back(std::move(op));
}

Ref Draft::emit(std::string_view type, std::vector<DraftSlot> inputs,
                std::initializer_list<Setting> settings, const Type& result) {
  const Ref out = temporary(type, result);
  DraftOp op{type, std::move(inputs), {{"Out", {out}}}};
  op.removable = true;
  if (form(type).schema.output("XShape") != nullptr) {
    op.outputs.push_back({"XShape", {temporary("xshape", tensor(result.dataType, {}))}});
  }
  add(std::move(op), settings);
  return out;
}

void Draft::assign(Ref from, Ref to) { add({"assign", {{"X", {from}}}, {{"Out", {to}}}}); }

Ref Draft::cast(Ref var, DataType to) {
  Type type = (*this)[var].type;
  const DataType from = std::exchange(type.dataType, to);
  if (from == to) return var;
  return emit("cast", {{"X", {var}}},
              {{"in_dtype", dataTypeCode(from)}, {"out_dtype", dataTypeCode(to)}}, type);
}

BlockId Draft::enterBlock() {
  blocks.push_back({.parent = block});
  return block = BlockId(blocks.size() - 1);
}

void Draft::sweep() {
  IdMap<Ref, std::size_t> readers(variables.size());
  for (const DraftBlock& one : blocks) {
    for (const DraftOp& op : one.ops) forEachRead(op, [&](Ref var) { ++readers[var]; });
  }
  // A block comes after those whose variables it reads.
  for (auto& one : std::views::reverse(blocks)) {
    for (DraftOp& op : std::views::reverse(one.ops)) {
      forEachRef(op.outputs, [&](Ref var) {
        if (readers[var] > 0 || (*this)[var].named) op.removable = false;
      });
      if (op.removable) forEachRead(op, [&](Ref var) { --readers[var]; });
    }
    std::erase_if(one.ops, [](const DraftOp& op) { return op.removable; });
  }
}

void Draft::listOuterVariables() {
  struct Outer {
    std::set<Ref> read;
    std::set<Ref> written;
  };
  std::vector<Outer> outer(blocks.size());
  for (std::size_t index = blocks.size(); index-- > 0;) {
    const auto noteIn = [&](std::set<Ref>& set) {
      return [&, target = &set](Ref var) {
        if (index > 0 && (*this)[var].block != BlockId(index)) target->insert(var);
      };
    };
    for (DraftOp& op : blocks[index].ops) {
      if (op.subBlock) {
        const Outer& inner = outer[op.subBlock.index()];
        op.inputs.front().vars.assign(inner.read.begin(), inner.read.end());
        op.outputs.front().vars.assign(inner.written.begin(), inner.written.end());
      }
      forEachRead(op, noteIn(outer[index].read));
      forEachRef(op.outputs, noteIn(outer[index].written));
    }
  }
}

}  // namespace proglint
