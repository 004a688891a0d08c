#include "edit/convert/op_conversion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "edit/attribute_values.h"
#include "ops/traits.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// These say where an op came from or where it runs, and not what it computes.
bool isAnnotation(std::string_view attribute) {
  return isOneOf(attribute, {"struct_name", "place", "op_role", "op_callstack", "stop_gradient",
                             "persistable", "chunk_id"});
}

std::string spell(const Attribute& attribute) {
  return fmt::format("{}{}{}", fmt::join(attribute.integers(), ","),
                     fmt::join(attribute.reals(), ","), fmt::join(attribute.texts(), ","));
}

bool hasSlot(const std::vector<DraftSlot>& slots, std::string_view name) {
  return std::ranges::find(slots, name, &DraftSlot::name) != slots.end();
}

bool isFloatAttribute(AttributeType type) {
  return type == AttributeType::Float || type == AttributeType::Floats;
}

}  // namespace

OpConversion::OpConversion(const Program& source, const Op& converted, const Counterpart& names,
                           Draft& into, Bindings& bindings)
    : op(converted), draft(into), source_(source), counterpart_(names), bindings_(bindings) {
  made_.type = names.type;
  for (const Slot& slot : op.inputs) {
    const VarId var = slot.vars.front();
    operands_.push_back({slot.name, bindings[var], source[var].type.kind == VarKind::Vector});
  }
}

OpConversion::Operand& OpConversion::operandNamed(std::string_view name) {
  const auto found = std::ranges::find(operands_, name, &Operand::name);
  if (found == operands_.end()) throw NoEquivalent{fmt::format("has no operand `{}`", name)};
  return *found;
}

Ref OpConversion::peek(std::string_view operand) const {
  const auto found = std::ranges::find(operands_, operand, &Operand::name);
  return found == operands_.end() || found->isList || found->vars.empty() ? Ref()
                                                                          : found->vars.front();
}

Refs OpConversion::takeAll(std::string_view operand) {
  Operand& found = operandNamed(operand);
  found.taken = true;
  return found.vars;
}

Ref OpConversion::take(std::string_view operand) {
  const Refs all = takeAll(operand);
  if (all.size() != 1)
    throw NoEquivalent{fmt::format("does not have exactly one tensor as `{}`", operand)};
  return all.front();
}

const Attribute* OpConversion::takeAttribute(std::string_view name) {
  takenAttributes_.push_back(name);
  return op.attribute(name);
}

void OpConversion::replace(std::string_view operand, Ref var) {
  operandNamed(operand) = {operand, {var}};
}

void OpConversion::setInput(std::string_view slot, Refs vars) {
  made_.inputs.push_back({slot, std::move(vars)});
}

void OpConversion::setOutput(std::string_view slot, Refs vars) {
  made_.outputs.push_back({slot, std::move(vars)});
}

void OpConversion::set(std::string_view attribute, const Attribute::Value& value) {
  const auto typed = draft.form(made_.type).typed({attribute, value}, draft.arena);
  if (!typed) {
    throw NoEquivalent{fmt::format("has `{}` = {}, which `{}` cannot hold", attribute,
                                   spell({.value = value}), made_.type)};
  }
  std::erase_if(made_.attributes, [&](const Attribute& one) { return one.name == attribute; });
  made_.attributes.push_back(*typed);
}

bool OpConversion::has(std::string_view attribute) const {
  return std::ranges::find(made_.attributes, attribute, &Attribute::name) != made_.attributes.end();
}

const Type& OpConversion::resultType(std::size_t position) const {
  if (position >= op.writes.size()) throw NoEquivalent{"lacks a result"};
  return source_[op.writes[position]].type;
}

Ref OpConversion::result(std::size_t position) const {
  if (position >= op.writes.size() || bindings_[op.writes[position]].empty()) {
    throw NoEquivalent{"lacks a result"};
  }
  return bindings_[op.writes[position]].front();
}

void OpConversion::setResults(Refs vars, std::size_t position) {
  if (position < op.writes.size()) bindings_[op.writes[position]] = std::move(vars);
}

bool OpConversion::becomesAttribute(const Operand& operand, const OpForm& form, bool mayRound) {
  std::vector<std::int64_t> numbers;
  Attribute::Value value;
  for (const Ref var : operand.vars) {
    if (!isConstant(var)) return false;
    const Attribute known = constant(var);
    if (operand.isList && known.integers().size() != 1) return false;
    if (operand.isList) numbers.push_back(known.integers().front());
    value = known.value;
  }
  if (operand.isList) value = std::span<const std::int64_t>(numbers);
  const std::string_view name = counterpart_.descName(operand.name);
  if (form.typeOf(name) == AttributeType::String) {
    made_.attributes.push_back(
        {name, AttributeType::String, draft.arena.copyText(spell({.value = value}))});
    return true;
  }
  const auto typed = form.typed({name, value}, draft.arena);
  if (!typed || (isFloatAttribute(typed->type) && !mayRound && !fitsFloat(value))) return false;
  made_.attributes.push_back(*typed);
  return true;
}

Refs OpConversion::singleNumbers(const Operand& operand) {
  if (operand.isList) return operand.vars;
  const Ref whole = operand.vars.front();
  if (!draft[whole].elements.empty()) return draft[whole].elements;
  const Type& type = typeOf(whole);
  const auto count = elementCount(type.dims);
  if (count == 1) return {whole};
  constexpr std::int64_t kMostNumbers = 64;
  if (!count || *count > kMostNumbers || type.dims.size() != 1) {
    throw NoEquivalent{fmt::format("has a `{}` of unknown length", operand.name)};
  }
  Refs numbers;
  const Type one = draft.tensor(type.dataType, std::array<std::int64_t, 1>{1});
  for (std::int64_t i = 0; i < *count; ++i) {
    numbers.push_back(draft.emit("slice", {{"Input", {whole}}},
                                 {{"axes", 0}, {"starts", i}, {"ends", i + 1}}, one));
  }
  return numbers;
}

bool OpConversion::fillsTensorSlot(const Operand& operand, const OpForm& form) {
  const SlotSchema* chosen = nullptr;
  for (const auto& [name, slotName] : counterpart_.tensorSlots) {
    const SlotSchema* slot = name == operand.name ? form.schema.input(slotName) : nullptr;
    if (slot != nullptr && (chosen == nullptr || slot->list == operand.isList)) chosen = slot;
  }
  if (chosen == nullptr || (operand.isList && !chosen->list)) return false;
  setInput(chosen->name, chosen->list ? singleNumbers(operand) : operand.vars);
  // Paddle's own exports leave a -1 for each number, by which the readers know their count.
  const std::string_view name = counterpart_.descName(operand.name);
  const AttributeType type = form.typeOf(name);
  const auto count = operand.isList ? std::ssize(operand.vars)
                                    : elementCount(typeOf(operand.vars.front()).dims).value_or(0);
  constexpr std::int64_t kMostNumbers = 64;
  if (!has(name) && (type == AttributeType::Ints || type == AttributeType::Longs)) {
    set(name,
        std::vector<std::int64_t>(static_cast<std::size_t>(std::min(count, kMostNumbers)), -1));
  }
  return true;
}

void OpConversion::translateOperand(const Operand& operand, const OpForm& form) {
  const std::string_view name = counterpart_.descName(operand.name);
  if (const SlotSchema* slot = form.schema.input(name)) {
    if (!slot->list && operand.vars.size() > 1) {
      throw NoEquivalent{fmt::format("has a list as `{}`", operand.name)};
    }
    if (!operand.vars.empty()) setInput(slot->name, operand.vars);
    return;
  }
  if (operand.vars.empty() && !operand.isList) return;
  if (becomesAttribute(operand, form, false) || fillsTensorSlot(operand, form)) return;
  const AttributeSchema* attribute = form.schema.attribute(name);
  const bool isReal = !op.writes.empty() && isFloatingPoint(resultType().dataType);
  if (isReal && becomesAttribute(operand, form, true)) return;
  if (attribute == nullptr || !attribute->acceptsTensor) {
    throw NoEquivalent{
        fmt::format("has an operand `{}` that `{}` cannot take", operand.name, made_.type)};
  }
  made_.variableAttributes.push_back({attribute->name, operand.vars});
}

void OpConversion::translateAttribute(const Attribute& attribute, const OpForm& form) {
  const std::string_view name = counterpart_.descName(attribute.name);
  const AttributeType type = form.typeOf(name);
  if (type == AttributeType::Unknown || attribute.type == AttributeType::Unknown) return;
  takenAttributes_.push_back(attribute.name);
  if (attribute.type == AttributeType::DataType) {
    const DataType named = dataTypeNamed(attribute.text().value_or(""));
    return set(name, dataTypeCode(named));
  }
  // Rounding is harmless only where the results are rounded anyway.
  const bool isReal = !op.writes.empty() && isFloatingPoint(resultType().dataType);
  if (isFloatAttribute(type) && !isReal && !fitsFloat(attribute.value)) {
    throw NoEquivalent{fmt::format("has `{}` = {}, which `{}` would round", attribute.name,
                                   spell(attribute), made_.type)};
  }
  set(name, attribute.value);
}

void OpConversion::translateResults(const OpForm& form) {
  for (const Slot& result : op.outputs) {
    const SlotSchema* slot = form.schema.output(counterpart_.descName(result.name));
    const VarId var = result.vars.front();
    const Type& type = source_[var].type;
    if (slot == nullptr || hasSlot(made_.outputs, slot->name) || type.kind == VarKind::Null)
      continue;
    Refs& made = bindings_[var];
    for (const Type& member : type.kind == VarKind::Vector ? type.members() : std::span(&type, 1)) {
      made.push_back(draft.temporary(made_.type, member));
    }
    setOutput(slot->name, made);
  }
  // Kernels write some of the outputs that they call optional.
  for (const SlotSchema& slot : form.schema.outputs) {
    if (slot.list || hasSlot(made_.outputs, slot.name)) continue;
    const DataType element = op.writes.empty() ? DataType::Float32 : resultType().dataType;
    setOutput(slot.name, {draft.temporary(made_.type, draft.tensor(element, {}))});
  }
}

void OpConversion::translate() {
  const OpForm& form = draft.form(made_.type);
  for (const Attribute& attribute : op.attributes) {
    if (!contains(takenAttributes_, attribute.name) && !isAnnotation(attribute.name)) {
      translateAttribute(attribute, form);
    }
  }
  for (Operand& operand : operands_) {
    if (!std::exchange(operand.taken, true)) translateOperand(operand, form);
  }
  for (const auto& [name, text] : counterpart_.fixed) {
    set(name, parseValue(text, form.typeOf(name), draft.arena));
  }
  for (const AttributeSchema& declared : form.schema.attributes) {
    if (!declared.required || has(declared.name) ||
        hasSlot(made_.variableAttributes, declared.name)) {
      continue;
    }
    const auto names = [&](const auto& pair) {
      return counterpart_.descName(pair.name) == declared.name;
    };
    if (std::ranges::none_of(counterpart_.tensorSlots, names)) {
      throw NoEquivalent{fmt::format("has no value for `{}` of `{}`", declared.name, made_.type)};
    }
    set(declared.name, 0);
  }
  translateResults(form);
  std::erase_if(made_.outputs, [](const DraftSlot& slot) { return slot.vars.empty(); });
  made_.removable = op.is(Trait::SelfContained) && !op.is(Trait::Random) && op.writes.size() == 1;
  draft.add(std::move(made_));
}

bool OpConversion::doesNothing(const Attribute& attribute) const {
  return std::ranges::any_of(counterpart_.neutral, [&](const Counterpart::Pair& pair) {
    return pair.name == attribute.name && (pair.value == "*" || pair.value == spell(attribute));
  });
}

void OpConversion::finish() {
  for (const Attribute& attribute : op.attributes) {
    if (isAnnotation(attribute.name) || contains(takenAttributes_, attribute.name) ||
        doesNothing(attribute)) {
      continue;
    }
    const std::string value = spell(attribute);
    throw NoEquivalent{fmt::format("has `{}`{}{}, which Paddle {} has no counterpart for",
                                   attribute.name, value.empty() ? "" : " = ", value,
                                   draft.forms.release.name)};
  }
  for (const Operand& operand : operands_) {
    if (operand.taken || operand.vars.empty()) continue;
    throw NoEquivalent{fmt::format("has an operand `{}` with no counterpart", operand.name)};
  }
}

}  // namespace proglint
