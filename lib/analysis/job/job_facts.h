#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/job/channels.h"
#include "analysis/job/play.h"
#include "ir/job.h"

namespace proglint::job {

/// Ranks that the job must have and that were not given.
struct Absence {
  enum class Evidence : std::uint8_t { Gap, Vacant, Name, Config, Startup, Mesh };

  Evidence evidence = Evidence::Gap;
  /// The first of them; for Startup, how many ranks a communicator has.
  std::int64_t number = 0;
  /// For Gap, how many there are; for Startup, how many of its ranks were given.
  std::int64_t count = 1;
  /// The position in Job::ranks of one that shows it, and its op.
  std::size_t witness = 0;
  const Site* site = nullptr;
};

/// The ranks of a job, played against each other.
struct JobFacts {
  /// Both lists follow `given.ranks`; a startup program may be null. All must outlive this.
  JobFacts(const Job& given, std::vector<const Rank*> programs,
           const std::vector<const Rank*>& startups);
  JobFacts(const JobFacts&) = delete;
  JobFacts& operator=(const JobFacts&) = delete;

  const Job& job;
  std::vector<const Rank*> ranks;
  /// If a rank is absent, all below is empty: its peers' calls would be matched by a guess.
  std::optional<Absence> absence;
  std::vector<Group> groups;
  std::vector<Channel> channels;
  /// Of all that do not fit, the one that the job runs into first; a certain one before any other.
  std::optional<Mismatch> mismatch;
  /// At most one a channel.
  std::vector<GuardMismatch> guardMismatches;
  /// See Standstill::cycle.
  std::vector<Wait> cycle;
};

}  // namespace proglint::job
