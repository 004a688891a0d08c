#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "edit/editor.h"
#include "semantics/facts.h"

namespace proglint {

// The ops that fixes add, as the program's format spells them.

/// Appends a fetch op. A ProgramDesc's output has the name of its variable.
void appendFetch(Editor& editor, VarId var, std::string_view name, std::int64_t column);

/// Replaces an op by one that writes these integers to its only result, which has these dims.
void replaceByConstant(Facts& facts, Editor& editor, const Op& op, DataType type,
                       std::span<const std::int64_t> dims, std::span<const std::int64_t> values);

/// Writes `from` to a variable that is there already.
void insertAssign(Editor& editor, OpId next, VarId from, VarId to);
/// A copy of `var` that is declared as `var` was in the original, right before `reader`.
VarId insertCopy(Editor& editor, const Op& reader, VarId var);

struct TypedValue {
  VarId var;
  DataType type = DataType::Unknown;
};

void insertCast(Editor& editor, OpId next, TypedValue from, TypedValue to);

// PIR's constants.

VarId insertFull(Editor& editor, OpId next, const NewVariable& like, double value);
VarId insertSizes(Editor& editor, OpId next, std::span<const std::int64_t> sizes);
/// The only kind that the predictor does not fold.
void replaceByListedValues(Editor& editor, const Op& op, const NewVariable& like,
                           std::span<const double> values);
VarId insertListedValues(Editor& editor, OpId next, const NewVariable& like,
                         std::span<const double> values);

}  // namespace proglint
