#pragma once

#include "analysis/deletion/eager_deletion.h"

namespace proglint {

/// The PIR half of EagerDeletion. Values that may be freed come in as Fate::NeverUsed; those that
/// turn out to stay for another reason get that fate.
FreeList pirFrees(Facts& facts, IdMap<VarId, Fate>& fates);

}  // namespace proglint
