#pragma once

#include "ir/attribute.h"
#include "ir/type.h"
#include "load/pir/json_tree.h"

namespace proglint {

/// Reads a `TT` object. What we do not know becomes a type of unknown kind.
Type decodePirType(const JsonNode& node, Arena& arena);

/// Reads an entry of `A`: its name `N` and its value `AT`.
Attribute decodePirAttribute(const JsonNode& entry, Arena& arena);

/// The inverses, for a writer: "0.t_f32", "0.a_i32". Empty if PIR has none.
std::string_view pirTagOf(DataType type);
std::string_view pirTagOf(AttributeType type);

}  // namespace proglint
