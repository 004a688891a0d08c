#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "rules/rule.h"

namespace proglint {

/// By group, then by name.
std::span<const Rule* const> allRules();

/// Null if there is none.
const Rule* findRule(std::string_view name);

/// The rule of that name, the rules of that group, or every rule for "all". Throws UsageError,
/// with a suggestion, for any other name.
std::vector<const Rule*> rulesNamed(std::string_view name);

}  // namespace proglint
