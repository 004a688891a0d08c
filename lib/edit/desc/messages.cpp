#include "edit/desc/messages.h"

#include <fmt/format.h>
#include <program_desc.pb.h>

#include <algorithm>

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

template <class Element, class Values>
void fillNumbers(google::protobuf::RepeatedField<Element>* field, const Values& values) {
  field->Clear();
  for (const auto value : values) field->Add(static_cast<Element>(value));
}

/// False if the type holds no numbers.
bool storeNumbers(const Attribute& attribute, proto::OpAttr& stored) {
  const std::int64_t whole = attribute.integer().value_or(0);
  const double real = attribute.real().value_or(0);
  // clang-format off
  switch (attribute.type) {
    case AttributeType::Bool:    stored.set_b(whole != 0); break;
    case AttributeType::Int:     stored.set_i(static_cast<std::int32_t>(whole)); break;
    case AttributeType::Long:    stored.set_l(whole); break;
    case AttributeType::Block:   stored.set_block_idx(static_cast<std::int32_t>(whole)); break;
    case AttributeType::Float:   stored.set_f(static_cast<float>(real)); break;
    case AttributeType::Double:  stored.set_float64(real); break;
    case AttributeType::Bools:   fillNumbers(stored.mutable_bools(), attribute.integers()); break;
    case AttributeType::Ints:    fillNumbers(stored.mutable_ints(), attribute.integers()); break;
    case AttributeType::Longs:   fillNumbers(stored.mutable_longs(), attribute.integers()); break;
    case AttributeType::Floats:  fillNumbers(stored.mutable_floats(), attribute.reals()); break;
    case AttributeType::Doubles: fillNumbers(stored.mutable_float64s(), attribute.reals()); break;
    case AttributeType::Blocks:
      fillNumbers(stored.mutable_blocks_idx(), attribute.integers());
      break;
    default: return false;
  }
  // clang-format on
  return true;
}

/// False if the type holds no texts.
bool storeTexts(AttributeType type, const std::vector<std::string>& texts, proto::OpAttr& stored) {
  const std::string first = texts.empty() ? "" : texts.front();
  if (type == AttributeType::String) {
    stored.set_s(first);
  } else if (type == AttributeType::Var) {
    stored.set_var_name(first);
  } else if (type == AttributeType::Strings) {
    stored.mutable_strings()->Assign(texts.begin(), texts.end());
  } else if (type == AttributeType::Vars) {
    stored.mutable_vars_name()->Assign(texts.begin(), texts.end());
  } else {
    return false;
  }
  return true;
}

void storeAttribute(const Editor& editor, const SetAttribute& set, proto::OpAttr& stored) {
  const Attribute& attribute = set.attribute;
  std::vector<std::string> texts(attribute.texts().begin(), attribute.texts().end());
  for (std::size_t i = 0; i < set.named.size(); ++i) {
    if (set.named[i]) texts[i] = editor.name(set.named[i]);
  }
  if (!storeNumbers(attribute, stored) && !storeTexts(attribute.type, texts, stored)) {
    throw UsageError(fmt::format("cannot set `{}` to a value of type {}", attribute.name,
                                 attributeTypeName(attribute.type)));
  }
  stored.set_name(std::string(attribute.name));
  stored.set_type(static_cast<proto::AttrType>(attribute.type));
}

void applyOpEdits(const Editor& editor, const OpEdits& edits, proto::OpDesc& message) {
  SlotMessages& inputs = *message.mutable_inputs();
  const auto isDropped = [&](const proto::OpSlot& slot) {
    return edits.droppedInputs.contains(slot.parameter());
  };
  inputs.erase(std::remove_if(inputs.begin(), inputs.end(), isDropped), inputs.end());
  for (proto::OpSlot& slot : inputs) {
    if (edits.emptiedInputs.contains(slot.parameter())) slot.clear_arguments();
  }
  for (const SetAttribute& set : edits.attributes) {
    bool present = false;
    for (proto::OpAttr& stored : *message.mutable_attrs()) {
      if (stored.name() != set.attribute.name) continue;
      storeAttribute(editor, set, stored);
      present = true;
    }
    if (!present) storeAttribute(editor, set, *message.add_attrs());
  }
}

proto::VarType::Type elementTypeCode(DataType type) {
  for (int code = proto::VarType::Type_MIN; code <= proto::VarType::Type_MAX; ++code) {
    if (type != DataType::Unknown && dataTypeFromCode(code) == type) {
      return static_cast<proto::VarType::Type>(code);
    }
  }
  throw UsageError("a new variable needs a data type");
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

std::string renameVariableMessage(std::string_view message, std::string_view name) {
  auto parsed = parseMessage<proto::VarDesc>(message);
  parsed.set_name(std::string(name));
  return parsed.SerializeAsString();
}

std::string newVariableMessage(std::string_view name, const NewVariable& declaration) {
  proto::VarDesc message;
  message.set_name(std::string(name));
  message.set_persistable(declaration.persistable);
  message.mutable_type()->set_type(proto::VarType::DENSE_TENSOR);
  proto::TensorDesc& tensor = *message.mutable_type()->mutable_dense_tensor()->mutable_tensor();
  tensor.set_data_type(elementTypeCode(declaration.dataType));
  fillNumbers(tensor.mutable_dims(), declaration.dims);
  return message.SerializeAsString();
}

}  // namespace proglint
