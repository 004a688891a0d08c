#pragma once

#include "judge/batch.h"

namespace proglint {

/// Gives each finding a name that survives a re-export which only shifts op indices.
void assignFingerprints(FileReport& file);

}  // namespace proglint
