#pragma once

#include <string>

#include "analysis/parallel/fusion.h"
#include "edit/fixes/fixes.h"

namespace proglint {

/// Records the edits that all-reduce each fusion group as one buffer: in place of the program's own
/// all-reduces, or if it has no collectives, as the mean over all ranks. Returns why nothing can be
/// fused, or nothing.
std::string fuseGradients(const FixRound& round, parallel::FusionSizes sizes);

}  // namespace proglint
