#pragma once

#include <span>
#include <string_view>

#include "ir/op.h"

namespace proglint {

/// The slot that a ProgramDesc calls `name` (`FusedOutput`), or its PIR spelling (`fused_output`).
/// Null if there is none.
const Slot* findSlotInEitherFormat(std::span<const Slot> slots, std::string_view name);

/// The first variable of that input, or none.
VarId operand(const Op& op, std::string_view name);

}  // namespace proglint
