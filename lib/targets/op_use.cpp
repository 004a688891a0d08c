#include "targets/op_use.h"

#include <fmt/format.h>

#include <algorithm>

#include "semantics/operands.h"
#include "support/contains.h"
#include "targets/profile.h"

namespace proglint {
namespace {

bool holdsValue(const Attribute& attribute, std::string_view spelled) {
  if (spelled.empty()) return attribute.holdsNothing();
  if (const auto text = attribute.text()) return *text == spelled;
  const auto number = takeNumber(spelled);
  return number && spelled.empty() && attribute.real() == *number;
}

/// Pooling to one element is global pooling, which needs no size.
bool poolsDynamicInput(const Program& program, const Op& op) {
  if (!op.flag("adaptive") || op.flag("global_pooling") || op.writes.empty()) return false;
  const auto spatial = [&](VarId var) {
    const auto dims = program[var].type.dims;
    return dims.subspan(std::min<std::size_t>(2, dims.size()));
  };
  const auto size =
      op.attribute("ksize") != nullptr ? op.integers("ksize") : spatial(op.writes.front());
  return std::ranges::any_of(size, [](std::int64_t extent) { return extent > 1; }) &&
         std::ranges::any_of(spatial(operand(op, "X")),
                             [](std::int64_t extent) { return extent < 0; });
}

}  // namespace

OpUse::OpUse(std::string_view word) {
  const std::size_t mark = word.find_first_of("=:");
  if (word.starts_with('-') || word.starts_with('>')) {
    kind_ = word.front() == '-' ? Kind::Absent : Kind::NoOutput;
    attribute_ = word.substr(1);
  } else if (word.starts_with('+')) {
    kind_ = Kind::Input;
    attribute_ = word.substr(1);
  } else if (const std::size_t unequal = word.find("!="); unequal != std::string_view::npos) {
    kind_ = Kind::OtherValue;
    attribute_ = word.substr(0, unequal);
    value_ = word.substr(unequal + 2);
  } else if (mark == std::string_view::npos) {
    kind_ = word == "in-place" ? Kind::InPlace : Kind::Dynamic;
  } else {
    kind_ = word[mark] == '=' ? Kind::Value : Kind::Type;
    attribute_ = word.substr(0, mark);
    value_ = word.substr(mark + 1);
    if (kind_ == Kind::Type) type_ = attributeTypeNamed(value_);
  }
}

bool OpUse::describes(const Program& program, const Op& op) const {
  if (kind_ == Kind::Dynamic) return poolsDynamicInput(program, op);
  if (kind_ == Kind::NoOutput) return !op.firstOutput(attribute_);
  if (kind_ == Kind::Input) return static_cast<bool>(op.firstInput(attribute_));
  if (kind_ == Kind::InPlace) {
    const VarId input = op.firstInput("X");
    return input && contains(op.writes, input);
  }
  const Attribute* attribute = op.attribute(attribute_);
  if (attribute == nullptr) return kind_ == Kind::Absent;
  if (kind_ == Kind::Value) return holdsValue(*attribute, value_);
  if (kind_ == Kind::OtherValue) return !holdsValue(*attribute, value_);
  return kind_ == Kind::Type && attribute->type == type_ && !attribute->holdsNothing();
}

std::string OpUse::phrase() const {
  switch (kind_) {
    case Kind::Absent:
      return fmt::format("has no attribute `{}`", attribute_);
    case Kind::Input:
      return fmt::format("has an input {}", attribute_);
    case Kind::OtherValue:
      return fmt::format("has `{}` set to a value other than {}", attribute_, value_);
    case Kind::NoOutput:
      return fmt::format("has no output {}", attribute_);
    case Kind::Value:
      return value_.empty() ? fmt::format("has an empty `{}`", attribute_)
                            : fmt::format("has `{}` set to {}", attribute_, value_);
    case Kind::Type:
      return fmt::format("has `{}` of type {}", attribute_, value_);
    case Kind::InPlace:
      return "overwrites its input";
    case Kind::Dynamic:
      break;
  }
  return "pools adaptively over an input of no fixed size";
}

}  // namespace proglint
