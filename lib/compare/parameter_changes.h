#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analysis/weights/weights.h"
#include "compare/op_alignment.h"
#include "load/weights/values.h"

namespace proglint {

struct ParameterChange {
  /// "added", "removed", "renamed", "reshaped", "retyped" or "values".
  std::string_view kind;
  /// Empty on the side that lacks it.
  std::string_view oldName;
  std::string_view newName;
  Type oldType;
  Type newType;
  /// For "values".
  ValueDifference values;
};

/// Parameters are paired by name, or, where names cannot be trusted, by the ops that read them.
struct ParameterChanges {
  ParameterChanges(Facts& before, Facts& after, const OpAlignment& alignment);

  /// Empty if it has no partner.
  [[nodiscard]] std::string_view currentName(std::string_view oldName) const;

  /// In the order of the old names, then those added.
  std::vector<ParameterChange> all;
  /// Some parameter is on both sides, and its data is not.
  bool valuesUnread = false;

 private:
  void pairByReaders(const OpAlignment& alignment);
  void pair(std::string_view oldName, std::string_view newName);

  std::unordered_map<std::string_view, std::string_view> newNames_;
  std::unordered_set<std::string_view> taken_;
};

}  // namespace proglint
