#pragma once

#include <cstdint>

#include "ir/op.h"
#include "ops/format_names.h"

namespace proglint {

/// The part that an op type plays in a comparison.
enum class OpPart : std::uint8_t {
  Work,
  Source,  ///< Stands for an input or a parameter, which are compared as such.
  Fetch,
  Glue,  ///< Across formats: what one of them spells as an op, and the other may not.
};

OpPart partOf(const Op& op, bool acrossFormats);

/// False for what only tells where the op came from, or names blocks or variables.
bool bearsOnBehavior(const Op& op, const Attribute& attribute);

}  // namespace proglint
