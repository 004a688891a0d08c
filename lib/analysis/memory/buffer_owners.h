#pragma once

#include "analysis/facts.h"

namespace proglint {

/// For each variable, the one that owns its buffer. That is itself, except for a PIR value that is
/// another name for an earlier one, the result of an in-place op, or a loop's argument.
IdMap<VarId, VarId> bufferOwners(Facts& facts);

}  // namespace proglint
