#include "load/desc/attribute.h"

#include <fmt/format.h>

#include <array>
#include <optional>
#include <utility>

#include "load/desc/wire.h"

namespace proglint {
namespace {

/// The field that holds the value, by AttributeType.
constexpr std::array<std::uint32_t, 18> kValueFields{3,  4,  5,  6,  7,  8,  10, 11, 12,
                                                     13, 14, 15, 16, 17, 18, 19, 20, 21};

template <class T>
T lastOrZero(const std::vector<T>& values) {
  return values.empty() ? T() : values.back();
}

}  // namespace

/// Keeps the number both ways, since a list of scalars may mix whole and real ones.
void AttributeDecoder::readScalar(std::string_view message) {
  constexpr std::int64_t kLongScalar = 2;
  std::int64_t type = 0;
  std::int64_t whole = 0;
  double real = 0;
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    if (tag == varintTag(1)) {
      type = reader.int32();
    } else if (tag == varintTag(2) || tag == varintTag(3)) {
      whole = reader.int64();
    } else if (tag == fixed64Tag(4)) {
      real = reader.float64();
    } else {
      reader.skip();
    }
  }
  if (type <= kLongScalar) integers_.push_back(whole);
  reals_.push_back(type <= kLongScalar ? static_cast<double>(whole) : real);
}

void AttributeDecoder::readValue(WireReader& reader, std::uint32_t tag) {
  switch (tag) {
    case varintTag(3):
    case varintTag(6):
    case bytesTag(6):
    case varintTag(12):
    case varintTag(14):
    case bytesTag(14):
      return reader.repeated([&](WireReader& from) { integers_.push_back(from.int32()); });
    case varintTag(10):
    case varintTag(11):
    case bytesTag(11):
      return reader.repeated(
          [&](WireReader& from) { integers_.push_back(from.boolean() ? 1 : 0); });
    case varintTag(13):
    case varintTag(15):
    case bytesTag(15):
      return reader.repeated([&](WireReader& from) { integers_.push_back(from.int64()); });
    case fixed32Tag(4):
    case fixed32Tag(7):
    case bytesTag(7):
      return reader.repeated([&](WireReader& from) { reals_.push_back(from.float32()); });
    case fixed64Tag(16):
    case bytesTag(16):
    case fixed64Tag(19):
      return reader.repeated([&](WireReader& from) { reals_.push_back(from.float64()); });
    case bytesTag(5):
    case bytesTag(8):
    case bytesTag(17):
    case bytesTag(18):
      return texts_.push_back(reader.bytes());
    case bytesTag(20):
    case bytesTag(21):
      return readScalar(reader.bytes());
    default:
      return reader.skip();
  }
}

Attribute::Value AttributeDecoder::takeValue(AttributeType type) {
  using enum AttributeType;
  const bool allWhole = integers_.size() == reals_.size();
  switch (type) {
    case Int:
    case Bool:
    case Block:
    case Long:
      return lastOrZero(integers_);
    case Float:
    case Double:
      return lastOrZero(reals_);
    case String:
    case Var:
      return lastOrZero(texts_);
    case Scalar:
      return allWhole ? Attribute::Value(lastOrZero(integers_)) : lastOrZero(reals_);
    case Strings:
    case Vars:
      return std::span<const std::string_view>(arena_.copy(texts_));
    default:
      if (type == Floats || type == Doubles || (type == Scalars && !allWhole)) {
        return std::span<const double>(arena_.copy(reals_));
      }
      return std::span<const std::int64_t>(arena_.copy(integers_));
  }
}

Attribute AttributeDecoder::decodeUnseen(std::string_view message, std::string& defect) {
  integers_.clear();
  reals_.clear();
  texts_.clear();
  Attribute attribute;
  std::optional<std::int64_t> code;
  std::uint32_t valueField = 0;
  bool valueCameFirst = false;
  bool isCallStack = false;
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    if (tag == bytesTag(1)) {
      attribute.name = reader.bytes();
      isCallStack = attribute.name == kCallStackAttribute;
    } else if (tag == varintTag(2)) {
      code = reader.int32();
      const bool known = *code >= 0 && std::cmp_less(*code, kValueFields.size());
      valueField = known ? kValueFields[*code] : 0;
    } else if (tag >> 3U == valueField) {
      tag == bytesTag(8) && isCallStack ? void(reader.bytes()) : readValue(reader, tag);
    } else {
      valueCameFirst = valueCameFirst || !code;
      reader.skip();
    }
  }
  if (attribute.name.data() == nullptr) defect = "has an attribute with no name";
  if (valueField == 0) {
    defect = code ? fmt::format("has an attribute `{}` of type {}, which Paddle does not know",
                                attribute.name, *code)
                  : fmt::format("has an attribute `{}` with no type", attribute.name);
    return attribute;
  }
  if (valueCameFirst) {
    // Writers put the type first, but the wire format does not promise it.
    WireReader again(message);
    while (const std::uint32_t tag = again.next()) {
      if (tag == varintTag(2)) break;
      tag >> 3U == valueField ? readValue(again, tag) : again.skip();
    }
  }
  attribute.type = static_cast<AttributeType>(*code);
  if (!isCallStack) attribute.value = takeValue(attribute.type);
  return attribute;
}

}  // namespace proglint
