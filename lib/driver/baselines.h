#pragma once

#include <string>

#include "driver/pipeline.h"

namespace proglint {

/// Removes the findings that each file's baseline holds, and tells the console of entries that are
/// no longer needed. Throws UsageError for a baseline that cannot be read.
void applyBaselines(Batch& batch, const Console& console);

/// Writes the batch's findings to `file` and removes them from the batch. Throws UsageError, and
/// leaves `file` as it was, if that would replace anything but a baseline or if a path was not
/// read.
void writeBaseline(const std::string& file, Batch& batch, const Console& console);

}  // namespace proglint
