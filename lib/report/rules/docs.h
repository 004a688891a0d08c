#pragma once

#include <span>
#include <string>

#include "report/style.h"
#include "rules/rule.h"

namespace proglint {

/// A line or two for each rule, under its group.
std::string ruleListText(std::span<const Rule* const> rules, const Style& style);

/// All that is documented of one rule.
std::string ruleText(const Rule& rule, const Style& style);

std::string rulesJson(std::span<const Rule* const> rules);

/// The content of docs/rules.md.
std::string rulesMarkdown(std::span<const Rule* const> rules);

}  // namespace proglint
