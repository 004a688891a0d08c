#pragma once

#include <string>

#include "report/style.h"
#include "semantics/facts.h"

namespace proglint {

/// The listing of PIR, whose values have only numbers: ops by layer, each with what it gives.
void appendValueTables(std::string& out, Facts& facts, const Style& style);

}  // namespace proglint
