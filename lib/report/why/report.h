#pragma once

#include <span>
#include <string>

#include "report/style.h"
#include "semantics/facts.h"

namespace proglint {

/// For each of `vars`: who writes it, who reads it, and where it is freed or why it is not.
std::string whyText(Facts& facts, std::span<const VarId> vars, const Style& style);

/// The same as the member `variables` of a file's JSON object.
std::string whyJson(Facts& facts, std::span<const VarId> vars);

}  // namespace proglint
