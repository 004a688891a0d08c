#pragma once

#include <string>

#include "edit/editor.h"

namespace proglint {

/// The JSON that the editor's program was loaded from, with the edits. All else keeps its
/// spelling, and values keep their numbers: Paddle accepts gaps and any order. Throws UsageError.
std::string writePir(const Editor& editor);

}  // namespace proglint
