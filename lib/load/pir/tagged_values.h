#pragma once

#include <string>
#include <string_view>

#include "load/pir/json_tree.h"

namespace proglint {

/// What Paddle's reader demands of a node, in a letter:
///
///     b  a boolean          n  a number          i  a number or a boolean     s  a string
///     N  numbers            L  lists of numbers  S  strings                   ?  anything
///     a  an attribute       t  a type            A  attributes                T  types
///     d  a data type's name                      y  a layout's name           r  up to 9 sizes
///
/// Gives why it refuses the node, as the end of a sentence about it; nothing if it takes it.
/// A file of a later version than any known may have tags that are not known either.
std::string misfitOf(const JsonNode& node, char form, bool allowUnknownTags);

/// Paddle's reader walks an array with a loop that also takes `null` and `{}`.
bool isWalkable(const JsonNode& node);

}  // namespace proglint
