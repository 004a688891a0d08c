#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// A variable that Paddle fills from the weights, whether or not it is trained or read.
struct Parameter {
  /// What orders it in a combined file, and names its file otherwise.
  std::string_view name;
  /// Its first declaration: several blocks, or several PIR ops, may have one name.
  VarId var;
  /// In PIR, the op that defines it.
  OpId op;
};

struct ParameterTotals {
  std::int64_t count = 0;
  std::int64_t elements = 0;
  std::int64_t bytes = 0;
  /// Those of `count` whose type has no fixed size. They add no elements and no bytes.
  std::int64_t unsized = 0;

  void add(const Type& type);
};

/// What a program expects in its weights.
struct Parameters {
  explicit Parameters(Facts& facts);

  /// Null if there is none of that name.
  [[nodiscard]] const Parameter* find(std::string_view name) const;

  /// Each name once, sorted bytewise, which is the order of the records in a combined file.
  std::vector<Parameter> all;
  /// By their declared types.
  ParameterTotals totals;
  /// Persistable variables of a kind that Paddle tries to load and cannot.
  std::vector<VarId> unloadable;
};

}  // namespace proglint
