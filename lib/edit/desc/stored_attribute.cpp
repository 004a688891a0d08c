#include "edit/desc/stored_attribute.h"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "support/usage_error.h"

namespace proglint {
namespace {

template <class Element, class Values>
void fillNumbers(google::protobuf::RepeatedField<Element>* field, const Values& values) {
  field->Clear();
  for (const auto value : values) field->Add(static_cast<Element>(value));
}

void storeScalars(const Attribute& attribute, proto::OpAttr& stored) {
  stored.clear_scalars();
  for (const std::int64_t whole : attribute.integers()) {
    proto::Scalar& scalar = *stored.add_scalars();
    scalar.set_type(proto::Scalar::LONG);
    scalar.set_i(whole);
  }
  for (const double real : attribute.reals()) {
    proto::Scalar& scalar = *stored.add_scalars();
    scalar.set_type(proto::Scalar::FLOAT64);
    scalar.set_r(real);
  }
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
    case AttributeType::Scalars: storeScalars(attribute, stored); break;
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

}  // namespace

void storeAttribute(const Attribute& attribute, proto::OpAttr& stored) {
  if (!storeNumbers(attribute, stored) &&
      !storeTexts(attribute.type, {attribute.texts().begin(), attribute.texts().end()}, stored)) {
    throw UsageError(fmt::format("cannot set `{}` to a value of type {}", attribute.name,
                                 attributeTypeName(attribute.type)));
  }
  stored.set_name(std::string(attribute.name));
  stored.set_type(static_cast<proto::AttrType>(attribute.type));
}

}  // namespace proglint
