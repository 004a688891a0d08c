#pragma once

#include <string>

#include "edit/editor.h"

namespace proglint {

/// The JSON that the editor's program was loaded from, without the removed ops and with
/// the new values of attributes. All else keeps its spelling, and values keep their numbers: Paddle
/// accepts gaps. Throws UsageError.
std::string writePir(const Editor& editor);

}  // namespace proglint
