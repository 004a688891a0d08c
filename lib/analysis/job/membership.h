#pragma once

#include <cstdint>
#include <vector>

#include "analysis/job/digest.h"
#include "ops/collectives.h"
#include "semantics/facts.h"

namespace proglint::job {

/// The ranks that a collective's distributed types show it to run among; empty if they do not.
std::vector<std::int64_t> ranksByMesh(const Program& program, const Op& op);

/// Of the addresses of the ranks that an op of Exchange::Joining joins; 0 if it does not say.
Digest membersJoinedBy(Facts& facts, const Op& op);

}  // namespace proglint::job
