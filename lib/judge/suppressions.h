#pragma once

#include <string>
#include <vector>

#include "judge/batch.h"

namespace proglint {

/// Removes those of `findings` that the file's config suppresses, and records by which suppression.
void applySuppressions(FileReport& file, std::vector<Diagnostic>& findings);

/// A suppression that matched nothing is a finding if the run covered all that it can apply to.
/// If it covered only a part, and is no hook's, there is a message.
void reviewSuppressions(Batch& batch, bool fromHook, std::vector<std::string>& messages);

}  // namespace proglint
