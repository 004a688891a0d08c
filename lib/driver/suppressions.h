#pragma once

#include "driver/pipeline.h"

namespace proglint {

/// Removes the findings that the file's config suppresses, and records by which suppression.
void applySuppressions(FileReport& file);

/// A suppression that matched nothing is a finding if the run covered all that it can apply to.
/// If it covered only a part, the console is told.
void reportStaleSuppressions(Batch& batch, const Console& console);

}  // namespace proglint
