#include "edit/editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "edit/attribute_values.h"
#include "edit/naming_attributes.h"
#include "ops/traits.h"
#include "semantics/format_rules.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

/// More could overflow.
constexpr std::size_t kMostDigits = 18;

void requireVariableName(std::string_view name) {
  if (name.empty() || name == kEmptyVarName) {
    throw UsageError(fmt::format("`{}` cannot be the name of a variable", name));
  }
}

}  // namespace

NewVariable declarationLike(const Type& type) {
  return {type.dataType, {type.dims.begin(), type.dims.end()}};
}

Editor::Editor(const Program& original)
    : program(original),
      order_(original.blocks.size()),
      created_(original.blocks.size()),
      blocks_(original.blocks.size()) {
  ops_.reserve(program.ops.size());
  for (const Op& op : program.ops) {
    std::list<OpId>& order = order_[op.block];
    ops_.push_back({op.block, order.insert(order.end(), op.id)});
  }
  variables_.reserve(program.variables.size());
  for (const Variable& var : program.variables) variables_.push_back({var.block, var.name});
}

VarId Editor::findOwn(BlockId block, std::string_view name) const {
  const auto holds = [&](VarId var) {
    const VariableState& state = variables_[var.index()];
    return var && !state.removed && state.block == block && state.name == name;
  };
  const auto recent = newNames_.find({block, name});
  if (recent != newNames_.end() && holds(recent->second)) return recent->second;
  const VarId original = program.findOwn(block, name);
  return holds(original) ? original : VarId();
}

VarId Editor::find(BlockId block, std::string_view name) const {
  for (const BlockId scope : program[block].scopes) {
    if (const VarId var = findOwn(scope, name)) return var;
  }
  return {};
}

void Editor::assignName(VarId var, std::string_view name) {
  VariableState& state = variables_[var.index()];
  state.name = arena_.copyText(name);
  newNames_[{state.block, state.name}] = var;
  edited_ = true;
}

VarId Editor::findOrCreate(BlockId block, std::string_view name, const NewVariable& declaration) {
  if (const VarId found = find(block, name)) return found;
  requireVariableName(name);
  // Ops that used the name without a declaration now mean the new variable.
  VarId var = findOwn(BlockId(), name);
  if (!var) {
    var = VarId(variables_.size());
    variables_.emplace_back();
  }
  variables_[var.index()].block = block;
  variables_[var.index()].declaration = created_[block].size();
  assignName(var, name);
  created_[block].emplace_back(var, declaration);
  return var;
}

VarId Editor::createTemporary(BlockId block, const NewVariable& declaration) {
  const std::string_view stem = formatRules(program).declaresVariables ? "fix.tmp_" : "%";
  if (number_ == 0) {
    for (const Variable& var : program.variables) {
      if (!var.name.starts_with(stem)) continue;
      const std::string digits(var.name.substr(stem.size(), kMostDigits));
      number_ = std::max<std::int64_t>(number_, std::strtoll(digits.c_str(), nullptr, 10));
    }
  }
  return findOrCreate(block, fmt::format("{}{}", stem, ++number_), declaration);
}

const NewVariable* Editor::declaration(VarId var) const {
  if (var.index() < program.variables.size()) return nullptr;
  const VariableState& state = variables_[var.index()];
  return &created_[state.block][state.declaration].second;
}

void Editor::resize(VarId var, std::vector<std::int64_t> dims) {
  dims_[var] = std::move(dims);
  edited_ = true;
}

const std::vector<std::int64_t>* Editor::newDims(VarId var) const {
  const auto found = dims_.find(var);
  return found == dims_.end() ? nullptr : &found->second;
}

bool Editor::wouldClash(std::span<const VarId> vars, std::string_view name) const {
  IdMap<BlockId, bool> declares(program.blocks.size());
  bool anyUndeclared = false;
  for (const VarId var : vars) {
    const BlockId home = variables_[var.index()].block;
    if (home) declares[home] = true;
    anyUndeclared = anyUndeclared || !home;
  }
  const auto seesBoth = [&](const Block& block) {
    const auto isHome = [&](BlockId scope) -> bool { return declares[scope]; };
    return (anyUndeclared || std::ranges::any_of(block.scopes, isHome)) && find(block.id, name);
  };
  return findOwn(BlockId(), name) || std::ranges::any_of(program.blocks, seesBoth);
}

void Editor::rename(std::span<const VarId> vars, std::string_view name) {
  requireVariableName(name);
  if (wouldClash(vars, name)) throw UsageError(fmt::format("there is a variable `{}`", name));
  for (const VarId var : vars) assignName(var, name);
  anyRenamed_ = true;
}

bool Editor::isRenamed(VarId var) const {
  return var.index() < program.variables.size() && name(var) != program[var].name;
}

void Editor::remove(VarId var) { variables_[var.index()].removed = edited_ = true; }

OpId Editor::insertAt(BlockId block, std::list<OpId>::iterator next, NewOp op) {
  const OpId id(ops_.size());
  ops_.push_back({block, order_[block].insert(next, id)});
  added_.push_back(std::move(op));
  edited_ = true;
  return id;
}

OpId Editor::append(BlockId block, NewOp op) {
  return insertAt(block, order_[block].end(), std::move(op));
}

OpId Editor::insertBefore(OpId next, NewOp op) {
  const OpState& state = ops_[next.index()];
  if (state.removed) throw UsageError("cannot insert an op before one that was removed");
  return insertAt(state.block, state.position, std::move(op));
}

OpId Editor::insertAfter(OpId previous, NewOp op) {
  const OpState& state = ops_[previous.index()];
  if (state.removed) throw UsageError("cannot insert an op after one that was removed");
  return insertAt(state.block, std::next(state.position), std::move(op));
}

OpId Editor::replace(OpId old, NewOp op) {
  const OpId fresh = insertBefore(old, std::move(op));
  remove(old);
  return fresh;
}

void Editor::remove(OpId op) {
  OpState& state = ops_[op.index()];
  if (!state.removed) order_[state.block].erase(state.position);
  state.removed = edited_ = true;
}

const NewOp* Editor::added(OpId op) const {
  return op.index() < program.ops.size() ? nullptr : &added_[op.index() - program.ops.size()];
}

const OpEdits* Editor::edits(OpId op) const {
  const auto found = edits_.find(op);
  return found == edits_.end() ? nullptr : &found->second;
}

OpEdits& Editor::editsOf(OpId op) {
  edited_ = true;
  return edits_[op];
}

void Editor::setInput(OpId op, NewSlot slot) {
  std::vector<NewSlot>& all = editsOf(op).inputs;
  std::erase_if(all, [&](const NewSlot& earlier) { return earlier.name == slot.name; });
  all.push_back(std::move(slot));
}

void Editor::removeAttribute(OpId op, std::string_view name) {
  OpEdits& edits = editsOf(op);
  std::erase_if(edits.attributes, [&](const auto& set) { return set.attribute.name == name; });
  edits.removedAttributes.emplace(name);
}

void Editor::setVersion(std::int64_t version) {
  version_ = version;
  edited_ = true;
}

void Editor::setOpVersion(std::string_view type, std::int64_t version) {
  opVersions_[std::string(type)] = version;
  edited_ = true;
}

void Editor::dropInput(OpId op, std::string_view slot) { editsOf(op).droppedInputs.emplace(slot); }

void Editor::emptyInput(OpId op, std::string_view slot) { editsOf(op).emptiedInputs.emplace(slot); }

std::vector<VarId> Editor::variablesNamedBy(OpId op, const Attribute& attribute) const {
  const NewOp* fresh = added(op);
  const TraitSet traits =
      fresh != nullptr ? traitsOf(fresh->type, program.format) : program[op].traits;
  const NameScope scope = nameScopeOf(traits, attribute);
  if (scope == NameScope::NoNames) return {};
  BlockId block = ops_[op.index()].block;
  if (scope == NameScope::SubBlock) {
    if (fresh == nullptr && !program[op].subBlocks.empty()) block = program[op].subBlocks.front();
    for (const SetAttribute& set : edits_.at(op).attributes) {
      if (set.attribute.type != AttributeType::Block) continue;
      if (const BlockId owned = program.blockAt(set.attribute.integer().value_or(-1)))
        block = owned;
    }
  }
  std::vector<VarId> named;
  for (const std::string_view text : attribute.texts()) named.push_back(find(block, text));
  return named;
}

void Editor::setAttribute(OpId op, const Attribute& attribute) {
  std::vector<SetAttribute>& all = editsOf(op).attributes;
  std::erase_if(all, [&](const SetAttribute& set) { return set.attribute.name == attribute.name; });
  const Attribute copy{arena_.copyText(attribute.name), attribute.type,
                       copyValue(attribute.value, arena_)};
  all.push_back({copy, variablesNamedBy(op, copy)});
}

}  // namespace proglint
