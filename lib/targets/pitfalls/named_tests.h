#pragma once

#include <string_view>

#include "targets/pitfalls/condition.h"

namespace proglint {

/// The conditions of patterns that no comparison can spell. An unknown name never passes.
bool passesNamedTest(std::string_view name, Facts& facts, const Link& link);

}  // namespace proglint
