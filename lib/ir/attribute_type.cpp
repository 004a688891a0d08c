#include "ir/attribute_type.h"

#include <algorithm>
#include <array>

namespace proglint {
namespace {

constexpr auto kNames = std::to_array<std::string_view>(
    {"int",    "float",   "string",    "ints",  "floats",   "strings",    "bool",   "bools",
     "block",  "long",    "blocks",    "longs", "float64s", "var",        "vars",   "float64",
     "scalar", "scalars", "int_array", "dtype", "place",    "empty_list", "unknown"});
static_assert(kNames.size() == static_cast<std::size_t>(AttributeType::Unknown) + 1);

}  // namespace

std::string_view attributeTypeName(AttributeType type) {
  return kNames[static_cast<std::size_t>(type)];
}

AttributeType attributeTypeNamed(std::string_view name) {
  const auto found = std::ranges::find(kNames, name);
  return found == kNames.end() ? AttributeType::Unknown
                               : static_cast<AttributeType>(found - kNames.begin());
}

}  // namespace proglint
