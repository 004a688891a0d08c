#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/attribute.h"
#include "ir/type.h"
#include "support/arena.h"

namespace proglint {

/// The same value, with its lists and texts in `arena`.
Attribute::Value copyValue(const Attribute::Value& value, Arena& arena);

/// `value` as an attribute of `type` holds it. Nothing if it is of another sort or out of range.
/// A real number is rounded to the precision of `type`.
std::optional<Attribute::Value> castValue(const Attribute::Value& value, AttributeType type,
                                          Arena& arena);

/// Whether 32-bit floats hold its numbers with no rounding.
bool fitsFloat(const Attribute::Value& value);

/// From the text of a table: a boolean is 0 or 1, and a list has commas.
Attribute::Value parseValue(std::string_view text, AttributeType type, Arena& arena);

/// The number that a ProgramDesc has for a data type; -1 for Unknown.
std::int64_t dataTypeCode(DataType type);

}  // namespace proglint
