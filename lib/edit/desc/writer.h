#pragma once

#include <string>
#include <string_view>

#include "edit/editor.h"

namespace proglint {

/// The edited ProgramDesc in binary form. What no edit touches is copied byte for byte.
std::string writeProgramDesc(const Editor& editor);

/// A binary ProgramDesc without fields 2 and 3, which Paddle 1.x wrote and which the text form of
/// later releases has no names for.
std::string withoutRetiredFields(std::string_view encoded);

}  // namespace proglint
