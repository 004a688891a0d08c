#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/attribute.h"
#include "ops/release.h"
#include "support/arena.h"

namespace proglint {

/// An attribute whose type is left to the op that gets it.
struct Setting {
  std::string_view name;
  Attribute::Value value;
};

/// All that it takes to write a ProgramDesc op of one type for one release.
struct OpForm {
  OpSchema schema;
  /// Paddle fills these in as it loads an op, but Paddle Lite and the converters do not.
  std::vector<Attribute> defaults;

  /// Unknown if the op has no such attribute.
  [[nodiscard]] AttributeType typeOf(std::string_view attribute) const;
  /// Nothing if the op has no such attribute, or that cannot hold the value.
  [[nodiscard]] std::optional<Attribute> typed(const Setting& setting, Arena& arena) const;
  /// Appends the defaults that `attributes` lacks.
  void complete(std::vector<Attribute>& attributes) const;
};

class OpForms {
 public:
  explicit OpForms(const Release& chosen) : release(chosen) {}

  /// Null if the release has no such op.
  const OpForm* find(std::string_view type);

  const Release& release;

 private:
  Arena arena_;
  std::map<std::string, std::optional<OpForm>, std::less<>> forms_;
};

}  // namespace proglint
