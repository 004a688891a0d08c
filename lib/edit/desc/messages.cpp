#include "edit/desc/messages.h"

#include <fmt/format.h>
#include <program_desc.pb.h>

#include <algorithm>

#include "edit/attribute_values.h"
#include "edit/desc/stored_attribute.h"
#include "edit/naming_attributes.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

using SlotMessages = google::protobuf::RepeatedPtrField<proto::OpSlot>;

template <class Message>
Message parseMessage(std::string_view bytes) {
  Message message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw UsageError("protobuf cannot read a part of the program that has to change");
  }
  return message;
}

void fillSlots(const Editor& editor, const std::vector<NewSlot>& slots, SlotMessages& messages) {
  for (const NewSlot& slot : slots) {
    proto::OpSlot& message = *messages.Add();
    message.set_parameter(slot.name);
    for (const VarId var : slot.vars) message.add_arguments(std::string(editor.name(var)));
  }
}

void renameInSlots(const Editor& editor, BlockId block, SlotMessages& slots) {
  for (proto::OpSlot& slot : slots) {
    for (std::string& name : *slot.mutable_arguments()) {
      VarId var = editor.program.find(block, name);
      if (!var) var = editor.program.findOwn(BlockId(), name);
      if (editor.isRenamed(var)) name = editor.name(var);
    }
  }
}

void renameInAttributes(const Editor& editor, const Op& op, proto::OpDesc& message) {
  for (proto::OpAttr& stored : *message.mutable_attrs()) {
    const Attribute attribute{stored.name(), static_cast<AttributeType>(stored.type())};
    const auto update = [&](std::string& text) {
      const VarId var = variableNamedBy(editor.program, op, attribute, text);
      if (editor.isRenamed(var)) text = editor.name(var);
    };
    if (stored.has_s()) update(*stored.mutable_s());
    if (stored.has_var_name()) update(*stored.mutable_var_name());
    std::ranges::for_each(*stored.mutable_strings(), update);
    std::ranges::for_each(*stored.mutable_vars_name(), update);
  }
}

void storeSet(const Editor& editor, const SetAttribute& set, proto::OpAttr& stored) {
  Attribute attribute = set.attribute;
  std::vector<std::string_view> texts(attribute.texts().begin(), attribute.texts().end());
  for (std::size_t i = 0; i < set.named.size(); ++i) {
    if (set.named[i]) texts[i] = editor.name(set.named[i]);
  }
  if (!texts.empty()) attribute.value = std::span<const std::string_view>(texts);
  if (stored.type() != static_cast<proto::AttrType>(attribute.type)) stored.Clear();
  storeAttribute(attribute, stored);
}

void applyOpEdits(const Editor& editor, const OpEdits& edits, proto::OpDesc& message) {
  SlotMessages& inputs = *message.mutable_inputs();
  const auto isDropped = [&](const proto::OpSlot& slot) {
    return edits.droppedInputs.contains(slot.parameter()) ||
           std::ranges::find(edits.inputs, slot.parameter(), &NewSlot::name) != edits.inputs.end();
  };
  inputs.erase(std::remove_if(inputs.begin(), inputs.end(), isDropped), inputs.end());
  for (proto::OpSlot& slot : inputs) {
    if (edits.emptiedInputs.contains(slot.parameter())) slot.clear_arguments();
  }
  fillSlots(editor, edits.inputs, inputs);
  if (!edits.type.empty()) message.set_type(edits.type);
  auto& attributes = *message.mutable_attrs();
  const auto isRemoved = [&](const proto::OpAttr& stored) {
    return edits.removedAttributes.contains(stored.name());
  };
  attributes.erase(std::remove_if(attributes.begin(), attributes.end(), isRemoved),
                   attributes.end());
  for (const SetAttribute& set : edits.attributes) {
    bool present = false;
    for (proto::OpAttr& stored : *message.mutable_attrs()) {
      if (stored.name() != set.attribute.name) continue;
      storeSet(editor, set, stored);
      present = true;
    }
    if (!present) storeSet(editor, set, *message.add_attrs());
  }
}

}  // namespace

bool needsRewriting(const Editor& editor, OpId op) {
  if (editor.added(op) != nullptr || editor.edits(op) != nullptr) return true;
  if (!editor.anyRenamed()) return false;
  const Op& original = editor.program[op];
  const auto isRenamed = [&](VarId var) { return editor.isRenamed(var); };
  const auto namesRenamed = [&](const Attribute& attribute) {
    return std::ranges::any_of(attribute.texts(), [&](std::string_view text) {
      return isRenamed(variableNamedBy(editor.program, original, attribute, text));
    });
  };
  return std::ranges::any_of(original.reads, isRenamed) ||
         std::ranges::any_of(original.writes, isRenamed) ||
         std::ranges::any_of(original.attributes, namesRenamed);
}

std::string rewriteOp(const Editor& editor, OpId op, std::string_view message) {
  auto parsed = parseMessage<proto::OpDesc>(message);
  if (const NewOp* added = editor.added(op)) {
    parsed.set_type(added->type);
    fillSlots(editor, added->inputs, *parsed.mutable_inputs());
    fillSlots(editor, added->outputs, *parsed.mutable_outputs());
  } else if (editor.anyRenamed()) {
    const Op& original = editor.program[op];
    renameInSlots(editor, original.block, *parsed.mutable_inputs());
    renameInSlots(editor, original.block, *parsed.mutable_outputs());
    renameInAttributes(editor, original, parsed);
  }
  if (const OpEdits* edits = editor.edits(op)) applyOpEdits(editor, *edits, parsed);
  return parsed.SerializeAsString();
}

std::string rewriteVariable(const Editor& editor, VarId var, std::string_view message) {
  auto parsed = parseMessage<proto::VarDesc>(message);
  parsed.set_name(std::string(editor.name(var)));
  if (const auto* dims = editor.newDims(var)) {
    proto::TensorDesc& tensor = *parsed.mutable_type()->mutable_dense_tensor()->mutable_tensor();
    tensor.mutable_dims()->Assign(dims->begin(), dims->end());
  }
  return parsed.SerializeAsString();
}

std::string versionMessage(std::int64_t version) {
  proto::Version message;
  message.set_version(version);
  return message.SerializeAsString();
}

std::string rewriteOpVersions(const Editor& editor, std::string_view message) {
  auto parsed = parseMessage<proto::OpVersionMap>(message);
  for (proto::OpVersionPair& pair : *parsed.mutable_pair()) {
    const auto found = editor.newOpVersions().find(pair.op_name());
    if (found == editor.newOpVersions().end()) continue;
    pair.mutable_op_version()->set_version(static_cast<std::int32_t>(found->second));
  }
  return parsed.SerializeAsString();
}

std::string newVariableMessage(std::string_view name, const NewVariable& declaration) {
  proto::VarDesc message;
  message.set_name(std::string(name));
  message.set_persistable(declaration.persistable);
  message.mutable_type()->set_type(proto::VarType::DENSE_TENSOR);
  proto::TensorDesc& tensor = *message.mutable_type()->mutable_dense_tensor()->mutable_tensor();
  const std::int64_t code = dataTypeCode(declaration.dataType);
  if (code < 0) throw UsageError("a new variable needs a data type");
  tensor.set_data_type(static_cast<proto::VarType::Type>(code));
  tensor.mutable_dims()->Assign(declaration.dims.begin(), declaration.dims.end());
  return message.SerializeAsString();
}

}  // namespace proglint
