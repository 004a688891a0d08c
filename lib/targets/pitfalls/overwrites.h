#pragma once

#include <vector>

#include "semantics/facts.h"
#include "targets/profile.h"

namespace proglint {

/// The predictor hands a oneDNN result to an ordinary kernel through a layout conversion, which
/// shares the memory if the layout is plain. Its `inplace_pass` takes the converted value for a
/// copy, and lets the kernel write over it.
///
/// Of `candidates`, which are ops that the pass can make in-place, these are the ones that then
/// destroy a value that is read later. Where the layout depends on the CPU, there is none.
std::vector<OpId> findOverwrites(const Profile& profile, Facts& facts,
                                 const std::vector<OpId>& candidates);

}  // namespace proglint
