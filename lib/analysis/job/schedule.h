#pragma once

#include <optional>
#include <vector>

#include "analysis/job/job_facts.h"
#include "analysis/parallel/traffic.h"

namespace proglint::job {

/// A collective, or a message with its two ranks.
struct Step {
  const Call* call = nullptr;
  /// The rank whose op `call` is.
  std::int64_t rank = 0;
  /// For a message; either may be kNoRank.
  std::int64_t from = kNoRank;
  std::int64_t to = kNoRank;
  /// A receive may know the size where its send does not.
  std::optional<std::int64_t> bytes;
};

/// What a group does in one step of the job. A call in a loop or a branch counts once.
struct GroupSchedule {
  const Group* group = nullptr;
  /// The collectives as most ranks have them, then the messages by sender and receiver.
  std::vector<Step> steps;
  /// Nothing if a step's is not known.
  std::optional<std::int64_t> bytes = 0;
  std::optional<parallel::Traffic> traffic = parallel::Traffic();
};

std::vector<GroupSchedule> schedulesOf(const JobFacts& facts, const parallel::Topology& topology);

}  // namespace proglint::job
