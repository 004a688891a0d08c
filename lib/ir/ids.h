#pragma once

#include "support/id.h"

namespace proglint {

using BlockId = Id<struct BlockTag>;

/// Counts through the whole program, block by block, so ids within a block are in program order.
using OpId = Id<struct OpTag>;

/// The false id stands for `@EMPTY@` or PIR's `%0`. It has an entry in every table of variables,
/// so it is always safe to look up.
using VarId = Id<struct VarTag, 0>;

}  // namespace proglint
