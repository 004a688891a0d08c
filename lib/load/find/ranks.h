#pragma once

#include <span>
#include <string>

#include "ir/job.h"

namespace proglint {

/// The job that these programs make. A rank is the number after `rank` in a path, or else the last
/// number that tells the main programs apart. Throws UsageError if there is none.
Job findRanks(std::span<const std::string> mains, std::span<const std::string> startups);

}  // namespace proglint
