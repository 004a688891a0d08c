#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "edit/editor.h"
#include "semantics/facts.h"

namespace proglint {

/// A gradient, and the ops of the top block between which it can be reduced.
struct FusedMember {
  VarId var;
  /// Its own all-reduce, or else the op that completes it.
  const Op* ready = nullptr;
  /// The position of the next op that names it.
  std::uint32_t neededAt = 0;
};

// These put one all-reduce of all members after the last one's `ready` op, and return the buffer's
// name. It takes the place of the members' own, or with `takesMean`, averages what had none.

std::string writeDescBuffer(Editor& editor, std::span<const FusedMember> members, bool takesMean);
/// PIR's `depend` does not run, so the gradients are cut out of the buffer, and their later readers
/// get those.
std::string writePirBuffer(Facts& facts, Editor& editor, std::span<const FusedMember> members,
                           bool takesMean);

}  // namespace proglint
