#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "edit/editor.h"
#include "semantics/facts.h"

namespace proglint {

// The ops that surgery adds, as the program's format spells them.

/// Appends a fetch op. A ProgramDesc's output has the name of its variable.
void appendFetch(Editor& editor, VarId var, std::string_view name, std::int64_t column);

/// Replaces an op by one that writes these integers to its only result, which has these dims.
void replaceByConstant(Facts& facts, Editor& editor, const Op& op, DataType type,
                       std::span<const std::int64_t> dims, std::span<const std::int64_t> values);

/// PIR: a copy of `var` that is declared as `var` was in the original, right before `reader`.
VarId insertCopy(Editor& editor, const Op& reader, VarId var);

}  // namespace proglint
