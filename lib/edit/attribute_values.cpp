#include "edit/attribute_values.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

using Kind = AttributeType;
using Value = Attribute::Value;

struct ValueCopier {
  Arena& arena;

  template <class Single>
  Value operator()(Single value) const {
    return value;
  }
  Value operator()(std::string_view text) const { return arena.copyText(text); }
  template <class Element>
  Value operator()(std::span<const Element> values) const {
    const std::span<Element> copy = arena.copy(values);
    if constexpr (std::is_same_v<Element, std::string_view>) {
      for (std::string_view& text : copy) text = arena.copyText(text);
    }
    return std::span<const Element>(copy);
  }
};

bool isAnyOf(AttributeType type, std::initializer_list<AttributeType> types) {
  return contains(types, type);
}

template <class Element>
std::optional<Value> oneOrAll(const std::vector<Element>& elements, bool list, Arena& arena) {
  if (list) return std::span<const Element>(arena.copy(elements));
  if (elements.size() != 1) return std::nullopt;
  return elements.front();
}

std::optional<Value> asWhole(const Attribute& given, AttributeType type, Arena& arena) {
  constexpr double kBeyondLong = 0x1p63;
  std::vector<std::int64_t> numbers(given.integers().begin(), given.integers().end());
  for (const double real : given.reals()) {
    if (!(std::abs(real) < kBeyondLong)) return std::nullopt;
    numbers.push_back(static_cast<std::int64_t>(real));
    if (static_cast<double>(numbers.back()) != real) return std::nullopt;
  }
  const auto fits = [&](std::int64_t number) {
    if (isAnyOf(type, {Kind::Bool, Kind::Bools})) return number == 0 || number == 1;
    return !isAnyOf(type, {Kind::Int, Kind::Ints}) || std::in_range<std::int32_t>(number);
  };
  if (!std::ranges::all_of(numbers, fits)) return std::nullopt;
  return oneOrAll(numbers, isAnyOf(type, {Kind::Ints, Kind::Longs, Kind::Bools, Kind::IntArray}),
                  arena);
}

bool inFloatRange(double number) {
  using Limits = std::numeric_limits<float>;
  const double size = std::abs(number);
  return !std::isfinite(number) || size == 0 ||
         (size <= double{Limits::max()} && size >= double{Limits::denorm_min()});
}

std::vector<double> realsOf(const Attribute& given) {
  std::vector<double> numbers(given.reals().begin(), given.reals().end());
  for (const std::int64_t whole : given.integers()) numbers.push_back(static_cast<double>(whole));
  return numbers;
}

std::optional<Value> asReal(const Attribute& given, AttributeType type, Arena& arena) {
  std::vector<double> numbers = realsOf(given);
  if (isAnyOf(type, {Kind::Float, Kind::Floats})) {
    if (!std::ranges::all_of(numbers, inFloatRange)) return std::nullopt;
    for (double& number : numbers) number = static_cast<float>(number);
  }
  return oneOrAll(numbers, isAnyOf(type, {Kind::Floats, Kind::Doubles, Kind::Scalars}), arena);
}

}  // namespace

Value copyValue(const Value& value, Arena& arena) { return std::visit(ValueCopier{arena}, value); }

std::optional<Value> castValue(const Value& value, AttributeType type, Arena& arena) {
  const Attribute given{.value = value};
  if (isAnyOf(type, {Kind::String, Kind::Strings, Kind::DataType})) {
    if (!given.integers().empty() || !given.reals().empty()) return std::nullopt;
    const std::vector<std::string_view> texts(given.texts().begin(), given.texts().end());
    const auto shaped = oneOrAll(texts, type == Kind::Strings, arena);
    return shaped ? std::optional(copyValue(*shaped, arena)) : std::nullopt;
  }
  if (!given.texts().empty()) return std::nullopt;
  if (isAnyOf(type, {Kind::Int, Kind::Long, Kind::Bool, Kind::Ints, Kind::Longs, Kind::Bools,
                     Kind::IntArray, Kind::Place, Kind::Block})) {
    return asWhole(given, type, arena);
  }
  if (isAnyOf(type, {Kind::Scalar, Kind::Scalars}) && given.reals().empty()) {
    return asWhole(given, type == Kind::Scalar ? Kind::Long : Kind::Longs, arena);
  }
  if (!isAnyOf(type, {Kind::Float, Kind::Double, Kind::Floats, Kind::Doubles, Kind::Scalar,
                      Kind::Scalars}))
    return std::nullopt;
  return asReal(given, type, arena);
}

bool fitsFloat(const Value& value) {
  return std::ranges::all_of(realsOf({.value = value}), [](double number) {
    return inFloatRange(number) && (std::isnan(number) || static_cast<float>(number) == number);
  });
}

Value parseValue(std::string_view text, AttributeType type, Arena& arena) {
  if (type == Kind::String) return text;
  const auto words = text.empty() ? std::vector<std::string_view>() : split(text, ',');
  if (type == Kind::Strings) return std::span<const std::string_view>(arena.copy(words));
  std::vector<double> numbers;
  numbers.reserve(words.size());
  for (const std::string_view word : words) {
    numbers.push_back(std::strtod(std::string(word).c_str(), nullptr));
  }
  return castValue(std::span<const double>(numbers), type, arena).value_or(Value());
}

std::int64_t dataTypeCode(DataType type) {
  constexpr std::int64_t kCodes = 64;
  for (std::int64_t code = 0; code < kCodes && type != DataType::Unknown; ++code) {
    if (dataTypeFromCode(code) == type) return code;
  }
  return -1;
}

}  // namespace proglint
