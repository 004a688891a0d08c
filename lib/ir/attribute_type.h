#pragma once

#include <cstdint>
#include <string_view>

namespace proglint {

/// The values up to Scalars are the numbers that a ProgramDesc stores.
enum class AttributeType : std::uint8_t {
  Int,
  Float,
  String,
  Ints,
  Floats,
  Strings,
  Bool,
  Bools,
  Block,
  Long,
  Blocks,
  Longs,
  Doubles,
  Var,
  Vars,
  Double,
  Scalar,
  Scalars,
  IntArray,   ///< PIR's `a_intarray`.
  DataType,   ///< PIR's `a_dtype`.
  Place,      ///< PIR's `a_place`.
  EmptyList,  ///< A PIR array with no element, and so no element type.
  Unknown,
};

/// The name that messages and the op tables use: "int", "ints", "float64", "int_array", ...
std::string_view attributeTypeName(AttributeType type);

/// The inverse of attributeTypeName; Unknown for any other text.
AttributeType attributeTypeNamed(std::string_view name);

}  // namespace proglint
