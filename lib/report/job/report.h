#pragma once

#include <span>
#include <string>

#include "analysis/job/schedule.h"
#include "report/style.h"

namespace proglint::job {

/// The groups, with their steps if `listing`, and the ranks' memory, as whole lines.
std::string jobText(const JobFacts& facts, std::span<const GroupSchedule> schedules, bool listing,
                    const Style& style);

/// The object under `job`.
std::string jobJson(const JobFacts& facts, std::span<const GroupSchedule> schedules);

}  // namespace proglint::job
