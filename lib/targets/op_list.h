#pragma once

#include <string_view>

#include "ir/op.h"
#include "targets/target.h"

namespace proglint {

/// A target from a file with one op type a line and `#` comments. Throws UsageError.
Target readOpList(std::string_view path);

/// Whether a list allows the op. PIR's ops go by their type with or without its dialect, and the
/// ops that only hold a graph together need not be listed.
bool opListAllows(const Target& list, const Op& op);

}  // namespace proglint
