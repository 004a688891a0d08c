#pragma once

#include "ir/op.h"
#include "ops/release.h"

namespace proglint {

// What an op reads and changes, where that depends on its attributes or on its other slots.

/// Whether the op, which has Trait::ConditionalInputs, takes only the shape of `slot`.
bool takesOnlyShape(const Release& release, const Op& op, std::string_view slot);

/// Whether the op, which has Trait::ConditionalInputs, never looks at `slot`.
bool passesOver(const Op& op, std::string_view slot);

/// Whether a batch norm normalises by the batch's own statistics, and updates the stored ones.
bool usesBatchStatistics(const Op& op);

}  // namespace proglint
