#include "edit/adapters/expansion.h"

#include <algorithm>
#include <string>
#include <utility>

#include "semantics/def_use.h"
#include "semantics/layers.h"
#include "support/contains.h"
#include "support/text.h"
#include "targets/op_support.h"

namespace proglint::rewrites {

Expansion::Value Expansion::add(std::string_view type, std::vector<Input> inputs,
                                std::initializer_list<Setting> settings) {
  const Type& like = typeOf(input());
  Step& step = steps_.emplace_back(
      Step{type, std::move(inputs), {}, {like.dataType, {like.dims.begin(), like.dims.end()}}});
  const OpForm* form = forms_.find(type);
  possible_ = possible_ && form != nullptr && like.dataType != DataType::Unknown &&
              hasOp(round_.target, {.type = type, .name = type});
  if (!possible_) return {};
  for (const Setting& setting : settings) {
    const auto typed = form->typed(setting, arena_);
    possible_ = possible_ && typed;
    if (typed) step.attributes.push_back(*typed);
  }
  form->complete(step.attributes);
  return {.step = steps_.size()};
}

Expansion::Value Expansion::declare(Value output, DataType dataType,
                                    std::vector<std::int64_t> dims) {
  if (output.step > 0) steps_[output.step - 1].output = {dataType, std::move(dims)};
  return output;
}

void Expansion::apply() {
  const VarId out = op.firstOutput("Out");
  const auto isNeeded = [&](VarId var) {
    return var && var != out && !round_.facts.get<DefUse>().readers(var).empty();
  };
  const auto lacksInput = [](const Step& step) {
    return std::ranges::any_of(
        step.inputs, [](const Input& one) { return !one.value.var && one.value.step == 0; });
  };
  if (!possible_ || steps_.empty() || !out || std::ranges::any_of(op.writes, isNeeded) ||
      std::ranges::any_of(steps_, lacksInput)) {
    return;
  }
  Editor& editor = round_.editor;
  std::vector<VarId> outputs;
  std::vector<std::string_view> types;
  for (const Step& step : steps_) {
    outputs.push_back(&step == &steps_.back() ? out
                                              : editor.createTemporary(op.block, step.output));
    NewOp made{std::string(step.type), {}, {{"Out", {outputs.back()}}}};
    for (const auto& [slot, value] : step.inputs) {
      made.inputs.push_back({std::string(slot), {value.var ? value.var : outputs[value.step - 1]}});
    }
    if (forms_.find(step.type)->schema.output("XShape") != nullptr) {
      made.outputs.push_back(
          {"XShape", {editor.createTemporary(op.block, {step.output.dataType})}});
    }
    const OpId id = editor.insertBefore(op.id, std::move(made));
    for (const Attribute& attribute : step.attributes) editor.setAttribute(id, attribute);
    if (const std::string_view layer = layerOf(op); !layer.empty()) {
      editor.setAttribute(id, {"op_namescope", AttributeType::String, layer});
    }
    if (!contains(types, step.type)) types.push_back(step.type);
  }
  editor.remove(op.id);
  round_.record(op, "is replaced by " + quotedList(types, types.size()));
}

}  // namespace proglint::rewrites
