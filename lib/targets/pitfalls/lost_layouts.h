#pragma once

#include <vector>

#include "semantics/facts.h"
#include "targets/profile.h"

namespace proglint {

/// The predictor does not convert a oneDNN result that leaves a branch or a loop. An element that
/// is stored so in a tensor array comes out of it marked as oneDNN's, but with no description of
/// its layout.
///
/// Of `candidates`, which write a result of a branch or a loop into an array, these are the ones
/// whose element may then reach oneDNN or an output, both of which need that description.
std::vector<OpId> findLostLayouts(const Profile& profile, Facts& facts,
                                  const std::vector<OpId>& candidates);

}  // namespace proglint
