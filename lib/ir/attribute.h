#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "ir/attribute_type.h"

namespace proglint {

/// Booleans, block indices and places (their device code) are held as integers; data types in PIR
/// and variable names as text. An accessor gives nothing when the value is of another sort.
struct Attribute {
  using Value = std::variant<std::monostate, std::int64_t, double, std::string_view,
                             std::span<const std::int64_t>, std::span<const double>,
                             std::span<const std::string_view>>;

  std::string_view name;
  AttributeType type = AttributeType::Unknown;
  Value value;

  [[nodiscard]] std::optional<std::int64_t> integer() const { return single<std::int64_t>(); }
  [[nodiscard]] std::optional<std::string_view> text() const { return single<std::string_view>(); }

  /// Takes an integer too.
  [[nodiscard]] std::optional<double> real() const {
    if (const auto whole = integer()) return static_cast<double>(*whole);
    return single<double>();
  }

  /// These see a single value as a list of one.
  [[nodiscard]] std::span<const std::int64_t> integers() const { return list<std::int64_t>(); }
  [[nodiscard]] std::span<const double> reals() const { return list<double>(); }
  [[nodiscard]] std::span<const std::string_view> texts() const { return list<std::string_view>(); }

  [[nodiscard]] bool holdsNothing() const {
    return integers().empty() && reals().empty() && texts().empty();
  }

 private:
  template <class T>
  [[nodiscard]] std::optional<T> single() const {
    const T* held = std::get_if<T>(&value);
    return held != nullptr ? std::optional<T>(*held) : std::nullopt;
  }

  template <class T>
  [[nodiscard]] std::span<const T> list() const {
    if (const T* one = std::get_if<T>(&value)) return {one, 1};
    const auto* many = std::get_if<std::span<const T>>(&value);
    return many != nullptr ? *many : std::span<const T>();
  }
};

}  // namespace proglint
