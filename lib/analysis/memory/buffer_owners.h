#pragma once

#include "semantics/facts.h"

namespace proglint {

/// For each variable, the one that owns its buffer. That is itself, except for a member of a fused
/// buffer and, in PIR, another name for a value, an in-place op's result and a loop's argument.
IdMap<VarId, VarId> bufferOwners(Facts& facts);

}  // namespace proglint
